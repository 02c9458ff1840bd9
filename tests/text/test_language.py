import pandas as pd
import pytest

from modeling.text.cleaning import words
from modeling.text.language import identify, normalise


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Earthquake!!", "en"),
        ("#earthquake", "en"),
        ("temblor", "es"),
        ("SISMO", "es"),
        ("TEMBLOOOOOR 😱", "es"),
        ("terremoto", "es"),
        ("RT @somebody: qué susto https://example.org/the-news-in-english", "es"),
        ("forte scossa di terremoto", "it"),
        ("Acabei de sentir um terremoto aqui em casa", "pt"),
        ("Se sintió muy fuerte en toda la ciudad #earthquake", "es"),
        ("lindol", "tl"),
        ("地震速報 千葉県 震度3", "ja"),
        ("😱😱 6.1 @somebody https://example.org", ""),
    ],
)
def test_it_identifies_what_people_post_in_a_hurry(text, language):
    assert identify(text) == language


@pytest.mark.parametrize(
    ("tag", "language"), [("es-419", "es"), (" EN_us", "en"), ("in", "id"), ("und", ""), ("qht", ""), ("qu", "qu")]
)
def test_a_networks_tag_becomes_ours(tag, language):
    assert normalise(tag) == language


@pytest.mark.parametrize(("stream", "language"), [("es_2016_windows", "es"), ("napa_2014_geotagged", "en")])
def test_real_posts_of_three_words_or_fewer_are_identified(shared_data, stream, language):
    texts = pd.read_csv(shared_data / "streams" / stream / "posts.csv.gz")["text"]
    short = texts[texts.map(lambda text: len(words(text)) <= 3)]
    assert len(short) > 500
    assert (short.map(identify) == language).mean() > 0.97
