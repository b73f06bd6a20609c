"""The quiz of lecture 07."""

from course_lib.widgets import Question, right, wrong

QUIZ = [
    Question(
        "A cloud in the plane has variance 10. One line through its centroid keeps 7. "
        "How much does the perpendicular line keep?",
        [
            wrong("7", "Only in a round cloud do all lines keep the same, and then it is half."),
            right("3", "It keeps just what the first line loses, and kept plus lost is 10."),
            wrong("It depends on the cloud", "Pythagoras holds for every point of any cloud."),
        ],
    ),
    Question(
        "The mean is (10, 20), and the first component is (0.6, 0.8). What is the score of "
        "the point (15, 20)?",
        [
            wrong("25", "That is the inner product with the raw point. Subtract the mean first."),
            wrong("5", "That is its whole distance from the mean. Part of it is across the line."),
            right("3", "The centred point is (5, 0), and 5 × 0.6 + 0 × 0.8 = 3."),
        ],
    ),
    Question(
        "A table's singular values are 4, 2 and 1. What is the squared error of the nearest "
        "table of rank 1?",
        [
            right("5", "The squares of the dropped singular values add up: 4 + 1."),
            wrong("3", "The layers are at right angles, so it is their squares that add."),
            wrong("16", "That is the part that is kept."),
            wrong("9", "Square each dropped value first, and then add."),
        ],
    ),
    Question(
        "Your map of the scores is the mirror image of a friend's. What went wrong?",
        [
            wrong("One of you did not centre the table", "That changes more than a sign."),
            right("Nothing: either sign is right", "v and −v give one line, and one variance."),
            wrong("One of you divided by n − 1", "That changes the variances, and no direction."),
        ],
    ),
    Question(
        "A table has heights in metres and incomes in dollars. Its first component keeps "
        "99.99% of the variance. What have you learnt?",
        [
            wrong("Height predicts income well", "Unrelated columns would give the same share."),
            wrong("The heights can be thrown away safely", "In nanometres, they would win."),
            right("Incomes vary by larger numbers", "Standardise, and then look again."),
        ],
    ),
    Question(
        "Two groups overlap completely on a map of the first two scores, which keep 95% of "
        "the variance. Can the full table tell them apart?",
        [
            right("Perhaps, even perfectly", "They may differ along a direction of low variance."),
            wrong("For 5% of the rows at most", "The 5% is a share of variance, and not of rows."),
            wrong(
                "No, it cannot", "PCA never saw the groups, and may have dropped what parts them."
            ),
        ],
    ),
    Question(
        "Two points are 3 apart on a map of the first two scores. How far apart are they in "
        "the table that PCA was given?",
        [
            wrong("Exactly 3", "Only if they agree in all the scores that were dropped."),
            wrong("At most 3", "The dropped scores add to the squared distance."),
            right("At least 3", "Projecting drops some of the squared differences, and adds none."),
        ],
    ),
]
