"""The three classes, in the order of every probability array."""

LABELS = ("damage", "no_damage", "not_relevant")
DAMAGE, NO_DAMAGE, NOT_RELEVANT = range(3)
PROBABILITIES = tuple(f"p_{label}" for label in LABELS)

# Posts in other languages are scored too, but no figure vouches for them.
EVALUATED_LANGUAGES = ("it", "en", "es")

# Most urgent first.
TAGS = ("trapped", "casualties", "collapse", "fire_or_gas", "utilities", "roads")
