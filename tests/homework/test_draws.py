import gzip
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.homework.draws.reader import read_draws


def read(text):
    return read_draws(text.encode())


@pytest.mark.parametrize(
    "text",
    [
        "12\n7\n30\n",
        "k\r\n12\r\n7\r\n30\r\n",
        "\ufeffK\n12.0\n7.0\n30.0",
        "1.200000000000000000e+01\n7.000000000000000000e+00\n3.000000000000000000e+01\n",
        "# k\n12\n7\n30\n",
        '"","x"\n"1",12\n"2",7\n"3",30\n',
        '"x"\n12\n7\n30\n',
        '"","var1"\n"1",12\n"2",7\n"3",30\n',
        '"k"\n"1" 12\n"2" 7\n"3" 30\n',
        ",k\n0,12\n1,7\n2,30\n",
        ",0\n0,12\n1,7\n2,30\n",
        "0\n12\n7\n30\n",
        "My draws\n\nk\n12\n7\n30\n",
        "# model = change, with a comma\n#  thin = 1\nlp__,k\n# warm\n-3,12\n-2,7\n-1,30\n# 2 s\n",
        "12,7,30\n",
        "12 7 30",
        "[1] 12  7\n[3] 30\n",
        "k,theta1_A,theta1_X\n12\n7\n30\n",
        "deviance,k\n3.5,12\n3.1,7\n2.2,30\n",
    ],
)
def test_k_alone(text):
    draws = read(text)
    assert draws.k.tolist() == [[12, 7, 30]]
    assert draws.k.dtype == np.int64
    assert draws.theta == {}


@pytest.mark.parametrize(
    "headings",
    [
        "theta1_A theta1_X theta2_B",
        "theta1[1] theta1[2] theta2[3]",
        "theta1.1. theta1.2. theta2.3.",
        "theta1.1 theta1.2 theta2.3",
        "theta1_0 theta1_1 theta2_2",
        "theta1[0] theta1[1] theta2[2]",
        "theta[1,1] theta[1,2] theta[2,3]",
        "theta[0,0] theta[0,1] theta[1,2]",
        "theta[1,1] theta[2,1] theta[3,2]",
        "theta_A1 theta_X1 theta_B2",
        "('theta1[0]',0) ('theta1[1]',1) ('posterior','theta2[2]',2)",
    ],
)
@pytest.mark.parametrize(("separator", "point"), [(",", "."), (";", ","), ("\t", ".")])
def test_theta(headings, separator, point):
    header = separator.join(f'"{name}"' for name in ["", "k", *headings.split()])
    body = '"1"|12|0.5|0.25|0.125\n"2"|7|0.75|1e-04|0.375\n'
    draws = read(header + "\n" + body.replace(".", point).replace("|", separator))
    assert draws.k.tolist() == [[12, 7]]
    assert {key: value.tolist() for key, value in draws.theta.items()} == {
        (0, 0): [[0.5, 0.75]],
        (0, 1): [[0.25, 0.0001]],
        (1, 2): [[0.125, 0.375]],
    }


@pytest.mark.parametrize("heading", ["chain", "Chain", ".chain"])
def test_chains_may_be_interleaved(heading):
    draws = read(f"k,theta2_X,{heading},.draw\n5,0.1,1,1\n8,0.3,2,2\n6,0.2,1,3\n9,0.4,2,4\n")
    assert draws.k.tolist() == [[5, 6], [8, 9]]
    assert draws.theta[1, 1].tolist() == [[0.1, 0.2], [0.3, 0.4]]
    assert draws.notes == ()


@pytest.mark.parametrize(
    "heading", [",k1,k2\n", ",chain 1,chain 2\n", '"","V1","V2"\n', ",0,1\n", ",k,k.1\n"]
)
def test_a_column_a_chain(heading):
    assert read(f"{heading}1,5,9\n2,7,8\n3,6,4\n").k.tolist() == [[5, 7, 6], [9, 8, 4]]


@pytest.mark.parametrize("text", ["5 9\n7 8\n6 4", "5,7,6\n9,8,4"])
def test_chains_without_headings(text):
    assert read(text).k.tolist() == [[5, 7, 6], [9, 8, 4]]


@pytest.mark.parametrize("separator", ", ")
@pytest.mark.parametrize("mark", ["", "# "])
def test_commas_in_headings_without_quotes(separator, mark):
    rows = [["k", "theta[1,1]", "theta[2,3]"], *[["12", "0.5", "0.25"]] * 3]
    draws = read(mark + "\n".join(map(separator.join, rows)))
    assert {key: value[0, 0] for key, value in draws.theta.items()} == {(0, 0): 0.5, (1, 2): 0.25}


@pytest.mark.parametrize(
    "headings", ["theta[1];theta[2]", "theta[1,2];theta[2,1]", "p_before;p_after", "theta1;theta2"]
)
def test_a_theta_that_cannot_be_placed_is_a_question(headings):
    with pytest.raises(UserError, match=r"no heading says which|do not say which"):
        read(f"k;{headings}\n3;0.5;0.25\n")


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (gzip.compress(b"X\n", mtime=0), ".rds"),
        (b'{"k": [3, 4]}', "JSON"),
        (b"[3, 4, 5]", "JSON"),
        (rb"{\rtf1\ansi k}", "RTF"),
    ],
)
def test_other_kinds_of_file_are_named(data, kind):
    with pytest.raises(UserError, match=kind):
        read_draws(data)


@pytest.mark.parametrize(("save", "kind"), [(np.savez, ".npz"), (np.save, ".npy")])
def test_numpy_files_are_named(save, kind):
    save(file := io.BytesIO(), np.arange(3))
    with pytest.raises(UserError, match=kind):
        read_draws(file.getvalue())


def test_unequal_chains_are_cut_with_a_note():
    draws = read("chain,k\n1,5\n1,6\n1,7\n2,8\n2,9\n")
    assert draws.k.tolist() == [[5, 6], [8, 9]]
    assert draws.notes == ("chains of 2 to 3 draws were cut to the shortest",)


def test_write_table_with_spaces_and_unheaded_row_names():
    draws = read('"k" "theta1.1"\n"1" 12 0.5\n"2" 7 0.25\n')
    assert draws.k.tolist() == [[12, 7]]
    assert draws.theta[0, 0].tolist() == [[0.5, 0.25]]


def test_many_rows_in_the_columns_of_our_own_export():
    rng = np.random.default_rng(1)
    k, theta = rng.integers(1, 200, (3, 700)), rng.dirichlet([1, 1, 1], (3, 700, 2))
    lines = ["chain,draw,k,theta1_A,theta1_X,theta1_B,theta2_A,theta2_X,theta2_B"] + [
        ",".join(map(str, [c + 1, d + 1, k[c, d], *theta[c, d].flat]))
        for c, d in np.ndindex(k.shape)
    ]
    draws = read("\n".join(lines))
    assert np.array_equal(draws.k, k)
    for side, category in np.ndindex(2, 3):
        assert np.array_equal(draws.theta[side, category], theta[:, :, side, category])
    assert draws.notes == ()


SIX = "k,theta1_A,theta1_X,theta1_B,theta2_A,theta2_X,theta2_B\n"
ROW = "{},0.2,0.3,0.5,0.1,0.2,0.7\n"


@pytest.mark.parametrize(
    "start", ["50" + ",NA" * 6, "50,,,,,,", "50" + ",None" * 6, "nan" + ",0.3333" * 6]
)
def test_a_row_of_starting_values_is_skipped_with_a_note(start):
    draws = read(f"{SIX}{start}\n{ROW.format(12)}{ROW.format(7)}")
    assert (draws.k.tolist(), len(draws.theta)) == ([[12, 7]], 6)
    assert "starting values" in draws.notes[0]


def test_each_chain_may_have_a_row_of_starting_values():
    draws = read("chain,k,theta1_A\n1,50,NA\n1,12,0.5\n2,50,NA\n2,7,0.25\n")
    assert (draws.k.tolist(), len(draws.notes)) == ([[12], [7]], 1)


@pytest.mark.parametrize("gap", ["NA,NA,NA", ",,", "nan,nan,nan"])
def test_a_theta2_that_is_missing_when_no_rounds_follow_k_is_left_out(gap):
    rows = [ROW.format(12), f"130,0.2,0.3,0.5,{gap}\n", ROW.format(99), f"100,0.2,0.3,0.5,{gap}\n"]
    draws = read(SIX + "".join(rows))
    assert (draws.k.tolist(), list(draws.theta)) == ([[12, 130, 99, 100]], [(0, 0), (0, 1), (0, 2)])
    (note,) = draws.notes
    assert "where k is 100 or more" in note


@pytest.mark.parametrize(
    "form",
    [
        *("[{} {} {} ]", '"[{}, {}, {}]"', "[{}, {}, {}]", '"({}, {}, {})"', '"c({}, {}, {})"'),
        *("{} {} {}", "{}|{}|{}", '"[np.float64({}), np.float64({}), np.float64({})]"'),
    ],
)
def test_thetas_saved_as_a_list_in_one_cell(form):
    lists = f"{form.format(0.2, 0.3, 0.5)},{form.format(0.1, '2e-01', 0.7)}"
    draws = read(f",k,theta1,theta2\n0,12,{lists}\n1,7,{lists}\n")
    assert draws.k.tolist() == [[12, 7]]
    assert [draws.theta[at][0, 1] for at in np.ndindex(2, 3)] == [0.2, 0.3, 0.5, 0.1, 0.2, 0.7]


def test_a_theta_over_1_is_left_for_the_check_to_name():
    assert read("k,theta1_A\n3,41.5\n").theta[0, 0].tolist() == [[41.5]]


def test_k_may_be_zero():
    assert read("k\n0\n3\n").k.tolist() == [[0, 3]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no draws"),
        ("chain,k\n", "no draws"),
        ("k\n3\n4.5\n", "k is '4.5' in line 3"),
        ('"","k"\n"1",3\n"2",NA\n', "k is 'NA' in line 3"),
        (",k\n0,3\n1,\n", "k is '' in line 3"),
        ("3\nNA\n4\n", "k is 'NA' in line 2"),
        ("k,theta1_A\n50,NA\n", "no draws"),
        ("k,theta2_A\n9,0.5\n4,NA\n", "'theta2_A' has no value in line 3.*save k alone"),
        ("k,p,q\n4,[0.2 0.8],[0.1 0.9]\n", "line 2 has .* must hold one number"),
        ("k\n-1\n", "k is '-1' in line 2"),
        ("k\n1e300\n", "k is '1e300' in line 2"),
        ("k,theta1_A\n3,0.5\n4,NaN\n", "'theta1_A' has no value in line 3"),
        ("3,0.5\n4,0.2\n", "no headings"),
        ("501 11\n502 14\n503 9\n", "CODA"),
        ("k,Freq\n4,1\n7,2\n", "'Freq' it looks like a table of frequencies"),
        ("k,theta1_A,theta1_X\n3,0.1,0.2\n4,0.", "line 3, the last, looks truncated"),
        ("k,theta1_A\n3,0.1\n4,2e-", "line 3, the last, looks truncated"),
        ("k,theta1_A\n" + "3,0.1\n" * 250 + "4", "line 252, the last, looks truncated"),
        ('k <- gibbs(y, 1000)\nwrite.csv(k, "draws.csv")\n', "it is a script"),
        ('import numpy as np\nnp.savetxt("k.csv", k, delimiter=",")\n', "it is a script"),
        ("Iteration,Chain,Parameter,value\n1,1,k,43\n", "a row for each parameter"),
        ("k,theta1_A\n3,-0.5\n", "'theta1_A' is '-0.5' in line 2"),
        ("a,b\n3,4\n", "no column is headed k"),
        ("k,k\n3,4\n", "more than one column"),
        ("k,theta1_A,theta1_1\n3,0.1,0.1\n", "the same theta"),
        ("k,theta1_0,theta1_3\n3,0.1,0.1\n", "do not say which theta"),
        ('"","","","k"\n"1",0.3,0.7,12\n', "column 2 looks like a theta"),
        ('"","k"\n0.3,12\n0.4,7\n', "column 1 looks like a theta"),
        ('"k","",""\n12,0.3,0.7\n', "column 2 looks like a theta"),
        ('"","k",""\n"1",12,0.3\n"2",7,0.4\n', "column 3 looks like a theta"),
        ("k,V2,V3\n12,30.5,41.2\n", "column 'V2' looks like a theta"),
        (",0,1\n0,12,0.3\n1,7,0.4\n", "no column is headed k"),
        ("chain,k\n1,3\n,4\n", "line 3 has no chain"),
        ("chain,k\n1,3\n1,4\n1,0,5\n", "line 4 has more cells"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(UserError, match=message):
        read(text)


def test_limits(monkeypatch):
    with pytest.raises(UserError, match="50 MB"):
        read_draws(bytes(limits.FILE_BYTES.most + 1))
    monkeypatch.setattr(limits, "DRAWS", limits.Limit(2, "draws in all"))
    with pytest.raises(UserError, match="2 draws in all"):
        read("k\n1\n2\n3\n")


PIECES = ["k", "chain", "theta1_A", "theta2[3]", "#", "0", "7", "0.5", "NA", *',,;\n\n\n" ']


@given(st.binary() | st.lists(st.sampled_from(PIECES)).map(lambda parts: "".join(parts).encode()))
def test_any_bytes_give_draws_or_our_own_error(data):
    try:
        draws = read_draws(data)
    except UserError:
        return
    assert draws.k.ndim == 2
    assert draws.k.size


THETA1 = "k,theta1_A,theta1_X,theta1_B\n"


def test_a_first_row_of_zeros_holds_only_starting_values():
    draws = read(f"{THETA1}50,0,0,0\n12,0.2,0.3,0.5\n7,0,0.5,0.5\n")
    assert draws.k.tolist() == [[12, 7]]
    assert "starting values" in draws.notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{THETA1}12,0.2,0.3,0.5\n0,0,0,0\n", "line 3 has 0 for every theta"),
        (f"{THETA1}12,20%,30%,50%\n", "line 2 has '20%', but a theta must be a number"),
        (f"k{',12' * 3000}\ntheta1_A{',0.3' * 3000}\n", "a row for each parameter"),
    ],
    ids=["unfilled", "per cent", "transposed"],
)
def test_oddly_saved_draws_get_their_own_cause(text, cause):
    with pytest.raises(UserError, match=cause):
        read(text)
