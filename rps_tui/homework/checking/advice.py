"""What a student should do about draws that do not agree, when no usual mistake explains them."""

RUN_LONGER = "Run your sampler for 20,000 sweeps or more, and save the draw of every sweep."
# The plain sampler can stay in one region for ever, so more sweeps or more chains do not help.
JUMP = (
    "At the start of each sweep, draw k without using the thetas: give each k the weight "
    "h(k) f(d1/3 + c1) f(d2/3 + c2), where c1 and c2 count A, X and B up to round k and after it, "
    "and log f(a) = sum(lgamma(a)) - lgamma(sum(a)). Then do steps 1 to 3 as before."
)
LOOKS_STUCK = (
    "Save the draws in the order in which they were drawn, and do not sort them. See that each "
    "sweep draws a new k, and that the next sweep uses it. If you did all that, help the sampler "
    f"to move. {JUMP}"
)
SELF_TEST = (
    "Put your three steps in the starter script, and correct them until its self-test passes. "
    "Then run it on your own game, with the prior that the assignment gives, and use the file "
    "that it saves. If you have no starter script, compare your steps with those in rps-tui's "
    "docs/model.md."
)
OWN_GAME = (
    "Run your sampler on your own game, and hand in those draws. The starter script does that "
    "if student_id, at its top, is yours."
)
