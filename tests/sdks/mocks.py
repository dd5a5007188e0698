"""Loopback imitations of hosted services, which answer as the Rust tests' script says."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from email.parser import BytesParser
from email.policy import HTTP
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import grpc
from google.api.annotations_pb2 import http
from google.protobuf import empty_pb2, json_format
from yandex.cloud.ai.stt.v3 import stt_pb2, stt_service_pb2, stt_service_pb2_grpc
from yandex.cloud.operation import operation_pb2, operation_service_pb2_grpc

SCRIPTS = Path(__file__).parents[2] / "crates/engines/tests/engines/hosted/services.json"
KEY_HEADERS = ["authorization", "xi-api-key", "ocp-apim-subscription-key"]


class Service:
    def __init__(self, kind):
        self.script = json.loads(SCRIPTS.read_text(encoding="utf-8"))[kind]
        self.requests = []

    def answer(self, line, headers, body):
        """Notes a request, and gives the messages that answer it, or None."""
        keys = {name: headers[name] for name in KEY_HEADERS if name in headers}
        self.requests.append({"line": line, "keys": keys, "body": body})
        count = sum(request["line"] == line for request in self.requests)
        answers = [messages for known, *messages in self.script if known == line]
        return answers[:count][-1] if answers else None

    def take_requests(self):
        """What has come. The script then starts again."""
        requests, self.requests = self.requests, []
        return requests


def meaning(content_type, body):
    """A body without what does not matter: a form's boundary, order and file name, and spacing."""
    if not body:
        return None
    if content_type.startswith("application/json"):
        return json.loads(body)
    if content_type.startswith("application/x-www-form-urlencoded"):
        return dict(parse_qsl(body.decode()))
    if not content_type.startswith("multipart/form-data"):
        return body
    head = f"Content-Type: {content_type}\r\n\r\n".encode()
    fields = {}
    for part in BytesParser(policy=HTTP).parsebytes(head + body).iter_parts():
        value = part.get_payload(decode=True)
        name = part.get_param("name", header="content-disposition")
        fields.setdefault(name, []).append(json.loads(value) if value[:1] == b"{" else value)
    return fields


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def read_body(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def respond(self):
        url = urlsplit(self.path)
        # Google's and Speechmatics' SDKs name themselves and their JSON dialect in the query.
        query = urlencode([it for it in parse_qsl(url.query) if it[0] not in ("$alt", "sm-sdk")])
        line = f"{self.command} {url.path}?{query}".removesuffix("?")
        body = meaning(self.headers.get("Content-Type", ""), self.read_body())
        messages = self.server.service.answer(line, self.headers, body)
        answer = "\n".join(map(json.dumps, messages or [{}])).encode()
        self.send_response(200 if messages else 404)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)

    do_GET = do_POST = do_DELETE = respond

    def log_message(self, *_):
        pass


@contextmanager
def over_http(service):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.service = service
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


class YandexGateway(operation_service_pb2_grpc.OperationServiceServicer):
    """Turns gRPC calls into the REST requests that Yandex's own definitions give for them."""

    def __init__(self, service):
        self.service = service

    def rest(self, method, context, query="", body=None):
        methods = stt_service_pb2.DESCRIPTOR.services_by_name["AsyncRecognizer"].methods_by_name
        rule = methods[method].GetOptions().Extensions[http]
        verb = rule.WhichOneof("pattern")
        line = f"{verb.upper()} {getattr(rule, verb)}{query}"
        return self.service.answer(line, dict(context.invocation_metadata()), body)

    def RecognizeFile(self, request, context):
        (answer,) = self.rest("RecognizeFile", context, body=json_format.MessageToDict(request))
        return json_format.ParseDict(answer, operation_pb2.Operation())

    def Get(self, request, context):
        line = f"GET /operations/{request.operation_id}"
        (answer,) = self.service.answer(line, dict(context.invocation_metadata()), None)
        return json_format.ParseDict(answer, operation_pb2.Operation())

    def GetRecognition(self, request, context):
        for it in self.rest("GetRecognition", context, f"?operation_id={request.operation_id}"):
            yield json_format.ParseDict(it["result"], stt_pb2.StreamingResponse())

    def DeleteRecognition(self, request, context):
        self.rest("DeleteRecognition", context, f"?operation_id={request.operation_id}")
        return empty_pb2.Empty()


@contextmanager
def yandex_over_grpc(service):
    server, gateway = grpc.server(ThreadPoolExecutor(2)), YandexGateway(service)
    stt_service_pb2_grpc.add_AsyncRecognizerServicer_to_server(gateway, server)
    operation_service_pb2_grpc.add_OperationServiceServicer_to_server(gateway, server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield f"127.0.0.1:{port}"
    finally:
        server.stop(None)
