"""Loopback servers that speak each service's protocol, with the faults that each is known for."""

import json
import threading
import time
from datetime import UTC, datetime, timedelta
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve


def ago(**length):
    return (datetime.now(UTC) - timedelta(**length)).replace(microsecond=0)


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


class Request(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def respond(self):
        url = urlsplit(self.path)
        self.route, self.lists = unquote(url.path), parse_qs(url.query)
        self.query = {name: values[0] for name, values in self.lists.items()}
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        service = self.server.service
        service.requests.append((self.route, self.query))
        fault = next((each for each in service.faults if each[0] in self.route), None)
        if fault:
            service.faults.remove(fault)
        self.send(*(fault[1:] if fault else service.answer(self)))

    do_GET = do_POST = do_PUT = respond

    def send(self, status, body=b"", headers=()):
        if status is None:
            self.close_connection = True
            return
        self.send_response(status)
        for name, value in dict(headers).items():
            self.send_header(name, value)
        if hasattr(body, "__next__"):
            self.stream(body)
            return
        content = (
            body if isinstance(body, bytes) else body.encode() if isinstance(body, str) else json.dumps(body).encode()
        )
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def stream(self, chunks):
        """Ends without the last chunk, as a dropped connection does."""
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        self.close_connection = True
        try:
            for chunk in chunks:
                self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
        except OSError:
            pass

    def log_message(self, *arguments):
        pass


class Service:
    def __init__(self):
        self.requests, self.faults = [], []
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Request)
        self.server.service = self
        self.address = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.server.shutdown()
        self.server.server_close()

    def fail_once(self, route, status, body=b"", headers=()):
        """A status of None drops the connection."""
        self.faults.append((route, status, body, headers))


class Usgs(Service):
    PARAMETERS = {"format", "starttime", "endtime", "updatedafter", "includedeleted", "minmagnitude", "eventid"}
    limit = 20_000

    def __init__(self):
        super().__init__()
        self.events, self.cells = {}, {}

    def publish(self, code, time, updated=None, ids=(), **properties):
        self.events[code] = {
            "type": "Feature",
            "id": code,
            "geometry": None if properties.get("status") == "deleted" else {"coordinates": [13.2, 42.7, 8.0]},
            "properties": {
                "time": int(time.timestamp() * 1000),
                "updated": int((updated or time).timestamp() * 1000),
                "ids": f",{','.join([*ids, code])},",
                **dict.fromkeys(["cdi", "mmi", "felt", "alert", "place"]),
                **{"mag": 5.0, "type": "earthquake", "status": "automatic", **properties},
            },
        }

    def answer(self, request):
        query = request.query
        if request.route.endswith("all_hour.geojson"):
            return 200, {"type": "FeatureCollection", "features": self.select({"starttime": ago(hours=1).isoformat()})}
        if request.route.startswith("/archive/"):
            return 200, {"features": self.cells[request.route.split("/")[2]], "type": "FeatureCollection"}
        if query.keys() - self.PARAMETERS:
            return 400, "Unknown parameter"
        if code := query.get("eventid"):
            return self.detail(code)
        features = self.select(query)
        if request.route.endswith("/count"):
            return 200, {"count": len(features), "maxAllowed": self.limit}
        if len(features) > self.limit:
            return 400, f"{len(features)} matching events exceeds search limit of {self.limit}."
        return 200, {"type": "FeatureCollection", "features": features}

    def select(self, query):
        start = utc(query.get("starttime", ago(days=30).isoformat())).timestamp() * 1000
        end, updated = (
            utc(query.get(*each)).timestamp() * 1000
            for each in [("endtime", "2099-01-01"), ("updatedafter", "1970-01-01")]
        )
        return [
            event
            for event in self.events.values()
            if start <= event["properties"]["time"] <= end
            and event["properties"]["updated"] >= updated
            and event["properties"]["mag"] >= float(query.get("minmagnitude", -9))
            and (event["properties"]["status"] != "deleted" or "includedeleted" in query)
        ]

    def detail(self, code):
        if code not in self.events or self.events[code]["properties"]["status"] == "deleted":
            return (409 if code in self.events else 404), ""
        contents = {"dyfi_geo_10km.geojson": {"url": f"{self.address}/archive/{code}/dyfi_geo_10km.geojson"}}
        products = {"dyfi": [{"contents": contents}]} if code in self.cells else {}
        return 200, self.events[code] | {"properties": self.events[code]["properties"] | {"products": products}}


class Catalogue(Service):
    """EMSC for format=json, and INGV for format=text. Both cut a reply off at the limit."""

    def __init__(self):
        super().__init__()
        self.events = []

    def publish(self, code, time, lat=42.7, mag=5.1):
        self.events.append({"unid": code, "time": f"{time:%Y-%m-%dT%H:%M:%S}.0", "lat": lat, "lon": 13.3, "mag": mag})

    def answer(self, request):
        query = request.query
        is_json = query["format"] == "json"
        start, end = (utc(query[name if is_json else f"{name}time"]) for name in ("start", "end"))
        events = [each for each in self.events if start <= utc(each["time"]) <= end][: int(query["limit"])]
        if not events:
            return 204, b""
        if is_json:
            extra = {"depth": 7.0, "evtype": "ke", "magtype": "mb", "flynn_region": "CENTRAL ITALY"}
            geometry = {"type": "Point", "coordinates": [13.3, 42.7, -7.0]}
            features = [{"type": "Feature", "geometry": geometry, "properties": each | extra} for each in events]
            return 200, {"type": "FeatureCollection", "features": features}
        rows = ["{unid}|{time}|{lat}|{lon}|7.0|ML|{mag}|Amatrice (RI)|earthquake".format(**each) for each in events]
        return 200, "\n".join(
            ["#EventID|Time|Latitude|Longitude|Depth/Km|MagType|Magnitude|EventLocationName|EventType", *rows]
        )


class Mastodon(Service):
    def __init__(self):
        super().__init__()
        self.statuses = {}
        self.is_disabled = False

    def toot(self, number, tag="earthquake", words="big", **fields):
        self.statuses[number] = {
            "id": str(number),
            "uri": f"https://toots.test/users/ana/statuses/{number}",
            "created_at": ago(seconds=5).isoformat(),
            "content": f'<p>{words} <a href="https://toots.test/tags/{tag}">#<span>{tag}</span></a></p>',
            "account": {"acct": "ana@toots.test"},
            "tags": [{"name": tag}],
            **fields,
        }

    def answer(self, request):
        last = request.route.rpartition("/")[2]
        if request.route.startswith("/api/v1/statuses/"):
            return (200, self.statuses[int(last)]) if int(last) in self.statuses else (404, {"error": "Not found"})
        if self.is_disabled:
            return 200, []
        if last not in {status["tags"][0]["name"] for status in self.statuses.values()}:
            return 404, {"error": "Record not found"}
        tags = [last, *request.lists.get("any[]", [])][:4]
        numbers = sorted(number for number, status in self.statuses.items() if status["tags"][0]["name"] in tags)
        limit = min(int(request.query.get("limit", 20)), 40)
        if "min_id" in request.query:
            numbers = [number for number in numbers if number > int(request.query["min_id"])][:limit]
        return 200, [self.statuses[number] for number in reversed(numbers[-limit:])]


class X(Service):
    TOKEN = "bearer-secret"

    def __init__(self):
        super().__init__()
        self.rules, self.searchable, self.gone = [], [], []
        # For each connection, the chunks to send. A number is a pause, in seconds.
        self.scripts = []

    @staticmethod
    def tweet(number, text="earthquake!", **fields):
        return {
            "id": str(10**18 + number),
            "text": text,
            "author_id": "7",
            "created_at": ago(seconds=2).isoformat(),
            **fields,
        }

    @classmethod
    def line(cls, *arguments, **fields):
        includes = {"users": [{"id": "7", "username": "ana", "location": "Lima"}]}
        reply = {"data": cls.tweet(*arguments, **fields), "includes": includes, "matching_rules": []}
        return json.dumps(reply, ensure_ascii=False).encode() + b"\r\n"

    def answer(self, request):
        if request.route.startswith("/storage"):
            return self.storage(request)
        if request.headers["Authorization"] != f"Bearer {self.TOKEN}":
            return 401, {"title": "Unauthorized"}
        if request.route.endswith("/rules"):
            return self.change_rules(json.loads(request.body or "{}"))
        if request.route.endswith("/recent"):
            first = int(request.query.get("next_token", 0))
            more = {"next_token": str(first + 2)} if self.searchable[first + 2 :] else {}
            page = self.searchable[first : first + 2]
            return 200, {"meta": more} | ({"data": page} if page else {})
        if "/compliance/" in request.route:
            links = dict.fromkeys(["upload_url", "download_url"], f"{self.address}/storage")
            return 200, {"data": {"id": "1", "status": "complete" if request.command == "GET" else "created", **links}}
        return 200, self.play(self.scripts.pop(0))

    def change_rules(self, body):
        self.rules += [rule | {"id": rule["value"]} for rule in body.get("add", ())]
        self.rules = [rule for rule in self.rules if rule["id"] not in body.get("delete", {}).get("ids", ())]
        return 200, {"meta": {}} | ({"data": self.rules} if self.rules else {})

    def storage(self, request):
        if "Authorization" in request.headers:
            return 400, ""
        if request.command == "PUT":
            self.uploaded = request.body.decode().split()
            return 200, ""
        return 200, "\n".join(
            json.dumps({"id": each, "action": "delete"}) for each in self.gone if each in self.uploaded
        )

    def play(self, script):
        for step in script:
            if isinstance(step, bytes):
                yield step
            else:
                time.sleep(step)


class Jetstream:
    """Serves `events` from the cursor on, then drops the connection or, if `stays_open`, falls silent."""

    POSTS = "app.bsky.feed.post"

    def __init__(self, version):
        self.version, self.events, self.queries, self.refusals = version, [], [], []
        self.stays_open, self.last_frame = False, None
        self.server = serve(self.handle, "127.0.0.1", 0, process_request=self.admit, compression=None)
        path = "/subscribe" if version == 1 else "/xrpc/network.bsky.jetstream.subscribeEvents"
        self.address = f"ws://127.0.0.1:{self.server.socket.getsockname()[1]}{path}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *error):
        self.server.shutdown()

    def commit(self, time, key, text=None, operation=None, did="did:plc:ana", **record):
        commit = {
            "operation": operation or ("delete" if text is None else "create"),
            "collection": self.POSTS,
            "rkey": key,
        }
        if text is not None:
            commit["record"] = {"text": text, "createdAt": time.isoformat(), **record}
        self.add(time, did, "commit", commit)

    def add(self, time, did, kind, body):
        microseconds = round(time.timestamp() * 1e6)
        if self.version == 1:
            event = {"did": did, "time_us": microseconds, "kind": kind, kind: body}
        else:
            head = {"$type": f"network.bsky.jetstream.subscribeEvents#{kind}", "seq": len(self.events), "did": did}
            event = {"$type": "message", "payload": head | {"time": time.isoformat()} | body}
        self.events.append((microseconds, json.dumps(event)))

    def admit(self, connection, request):
        query = parse_qs(urlsplit(request.path).query)
        self.queries.append(query)
        if query.get("wantedCollections" if self.version == 1 else "collections") != [self.POSTS]:
            return connection.respond(HTTPStatus.BAD_REQUEST, "")
        if self.refusals:
            response = connection.respond(HTTPStatus.TOO_MANY_REQUESTS, "")
            response.headers["Retry-After"] = self.refusals.pop()
            return response
        return None

    def handle(self, connection):
        cursor = int(self.queries[-1].get("cursor", [0])[0])
        try:
            for microseconds, frame in self.events:
                if microseconds >= cursor:
                    connection.send(frame)
            if self.last_frame:
                connection.send(self.last_frame)
            if self.stays_open:
                connection.recv()
            connection.close(1011)
        except ConnectionClosed:
            pass
