"""How a student should save their draws, as `check` and the feedback page tell them."""

from rps_tui.game.outcomes import OUTCOMES

HEADINGS = ["k", *(f"theta{side}_{letter}" for side in (1, 2) for letter in OUTCOMES)]


def saving_code(file_name: str) -> dict[str, str]:
    """The line of code, by language, that saves `draws`: a matrix of 7 columns, or k alone."""
    quoted = ", ".join(f'"{heading}"' for heading in HEADINGS)
    return {
        "R": f"write.csv(setNames(data.frame(draws), c({quoted})[seq_len(NCOL(draws))]), "
        f'"{file_name}", row.names = FALSE)',
        "Python": f'import numpy as np; np.savetxt("{file_name}", draws, delimiter=",", '
        f'header="k" if np.ndim(draws) == 1 else "{",".join(HEADINGS)}", comments="")',
    }
