"""The causes that `diagnose` can name."""

from dataclasses import dataclass, field

# Each code's headline, and the usual remedy for when no fix can be tried.
CODES = {
    "untrained": ("The model has not been trained", "Compile it and call model.fit(X, y)."),
    "missing-values": (
        "The data has missing values",
        "Fill each gap, such as with its column's mean, or drop the row.",
    ),
    "uneven-split": (
        "The held-out rows are not like the training rows",
        "Shuffle the rows before you split them, and prepare both parts in the same way.",
    ),
    "label-coding": (
        "The labels do not suit the output",
        "Number the classes from 0; give two classes one sigmoid unit, and more a softmax.",
    ),
    "contradictory-labels": (
        "Equal rows have different labels",
        "Correct those labels, or add an input that tells the rows apart.",
    ),
    "one-unit-softmax": ("A softmax of one unit always gives 1", "Use a sigmoid in its place."),
    "output-loss-mismatch": (
        "The output does not suit the loss or the labels",
        "Use sigmoids with binary cross-entropy, a softmax with a categorical one, or for a "
        "quantity no activation with squared error.",
    ),
    "no-nonlinearity": (
        "The network can only draw straight lines",
        'Give it a hidden layer with an activation, such as Dense(8, activation="tanh").',
    ),
    "symmetric-start": (
        "The hidden units started as copies of each other",
        "Keep Keras's random starting weights.",
    ),
    "frozen-layers": ("Frozen layers cannot learn", "Make the layers trainable and compile again."),
    "no-bias": ("The units need biases", "Remove use_bias=False."),
    "over-regularised": (
        "The regularisation is too strong",
        "Lower or remove the regulariser, the weight decay or the Dropout.",
    ),
    "input-scale": (
        "The inputs are on an awkward scale",
        "Subtract each input's mean and divide by its standard deviation.",
    ),
    "target-scale": (
        "The labels are on an awkward scale",
        "Subtract the labels' mean and divide by their standard deviation.",
    ),
    "lagging-batch-norm": (
        "BatchNormalization's averages lag behind the training",
        "Lower its momentum to 0.9 or less, or train for longer.",
    ),
    "sorted-rows": ("The rows are met in a misleading order", "Leave shuffle=True in fit."),
    "class-imbalance": (
        "The rare class is outweighed",
        "Pass class_weight to fit, and judge the model by its recall as well.",
    ),
    "no-signal": (
        "The inputs do not predict the label",
        "Check that rows and labels line up, and look for inputs that say more about the label.",
    ),
    "overfitting": (
        "The network has overfitted its training rows",
        "Train for fewer epochs, penalise the weights, or get more rows.",
    ),
    "rate-too-high": ("The learning rate is too high", "Divide the learning rate by 10 or 100."),
    "too-narrow": ("The network has too few units", "Use more hidden units."),
    "too-few-updates": (
        "Training stopped too early",
        "Train for more epochs, or raise the learning rate.",
    ),
    "dead-units": ("Units are dead", "Use more units, or tanh in place of ReLU."),
    "local-minimum": (
        "Training is stuck in a local minimum",
        "Use more hidden units, so that fewer starts get stuck.",
    ),
    "metric-mismatch": (
        "The reported accuracy does not measure this network",
        "Choose a metric that reads the outputs as the labels mean them.",
    ),
    "unexplained": (
        "The network has not learned, and no check found out why",
        "Try a plain chain of Dense layers, more units and more epochs, one at a time.",
    ),
}


@dataclass(frozen=True)
class Finding:
    """One cause, and why it holds for this model. A `suspected` one could not be tested."""

    code: str
    explanation: str
    suspected: bool = field(default=False, kw_only=True)

    @property
    def headline(self) -> str:
        return CODES[self.code][0]

    @property
    def remedy(self) -> str:
        return CODES[self.code][1]


DEAD = Finding(
    "dead-units",
    "A ReLU unit whose sum is below zero gives 0 and has no slope, so training cannot bring it "
    "back. The network cannot do without the units that it has lost.",
)
STUCK = Finding(
    "local-minimum",
    "Other starting weights solve this, but from these no small change lowers the loss much, "
    "so more epochs do little.",
)
UNTRAINED = Finding("untrained", "Its optimiser has made no update, so fit has not run.")
UNEXPLAINED = Finding("unexplained", "None of the known faults could be shown.")
SWAPPED = Finding(
    "label-coding",
    "The network tells the classes apart, but under other numbers: it was trained on labels that "
    "were coded another way than these.",
)
