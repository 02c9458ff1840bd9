"""Times the admin's list of posts with a million simulated ones: python -m benchmarks.admin_lists"""

import statistics
import tempfile
import time
from pathlib import Path

from tests.install import Install

POSTS = 1_000_000
PASSWORD = "a long pass phrase"
FILL = """
    INSERT INTO posts_post (key, network, external_id, sources, created_at, received_at, text, author,
                            author_location, lang, permalink, media, repost_of)
    SELECT lpad(to_hex(n), 32, '0')::uuid, 'bluesky', n::text, ARRAY[1], now() - n * interval '5 seconds', now(),
           'Simulated post ' || n, 'author' || mod(n, 50000), '', 'en', '', '{}', ''
    FROM generate_series(1, %s) AS n
"""
PAGES = ["", "?p=200", "?o=3", "?source=1", "?q=author777", "?q=123456"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        install = Install(Path(folder) / "home")
        with install.up() as site:
            install.run("user", "add", "ada", "--role=admin", "--password-stdin", input=PASSWORD)
            install.query("INSERT INTO posts_source (id, name, created_at) VALUES (1, 'simulated', now())")
            install.query(FILL, POSTS)
            install.query("ANALYZE posts_post")
            client = site.log_in("ada", PASSWORD)
            for query in PAGES:
                seconds = []
                for _ in range(3):
                    start = time.perf_counter()
                    client.get(f"/admin/posts/post/{query}").raise_for_status()
                    seconds.append(time.perf_counter() - start)
                print(f"/admin/posts/post/{query:14} {statistics.median(seconds):.2f} s")


if __name__ == "__main__":
    main()
