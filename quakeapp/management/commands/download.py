from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from modeling.cache import cache_root
from quakeapp.runtime.programs import programs


class Command(BaseCommand):
    help = "Fetch all that a first start would, and print the folder to copy to a machine without internet."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--paper", action="store_true", help="Also the parsers of the paper's damage classifier.")

    def needs_services(self, options: dict[str, Any]) -> bool:
        return False

    def handle(self, *args: Any, paper: bool, **options: Any) -> None:
        from modeling import damage
        from modeling.damage.labels import EVALUATED_LANGUAGES
        from modeling.geo.mentions.context import finder_for
        from modeling.text.description import describe

        programs()
        # Whatever these need is fetched or built on first use.
        texts = ["A house collapsed in Napa after the earthquake"]
        describe(texts, [""], ["Napa, CA"])
        finder_for(texts).names(texts[0])
        damage.load(damage.SHIPPED).final_scores(texts, ["en"])
        if paper:
            from modeling.text.analysis import pipeline

            for language in EVALUATED_LANGUAGES:
                pipeline(language)
        self.stdout.write(str(cache_root()))
