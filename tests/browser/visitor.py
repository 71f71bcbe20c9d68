"""A light stand-in for a browser tab: it speaks Streamlit's protocol over the websocket."""

import json
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.parse import urlsplit
from uuid import uuid4

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

PATIENCE_S = 60


def fetch(url, path, method="GET", body=None, **headers):
    """One request, whose redirect is not followed. The response's `text` is its body."""
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=PATIENCE_S)) as connection:
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        response.text = response.read().decode(errors="replace")
    return response


class Visitor:
    """`elements` are those of the last run, and `values` the widgets' states by id."""

    def __init__(self, url, page="", **options):
        self.url, self.page, self.values, self.elements = url, page, {}, []
        address = f"{url.replace('http', 'ws', 1)}/_stcore/stream"
        self._opened = ExitStack()
        self.socket = self._opened.enter_context(
            connect(address, proxy=None, max_size=None, open_timeout=PATIENCE_S, **options)
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._opened.close()

    def run(self, *triggers):
        self.ask(*triggers)
        return self.wait()

    def ask(self, *triggers):
        message = BackMsg()
        message.rerun_script.page_name = self.page
        message.rerun_script.widget_states.widgets.extend([*self.values.values(), *triggers])
        self.socket.send(message.SerializeToString())

    def wait(self):
        """Read until the script has run to its end, without an exception."""
        while True:
            message = ForwardMsg.FromString(self.socket.recv(PATIENCE_S))
            if message.HasField("new_session"):
                self.elements = []
                self.session_id = message.new_session.initialize.session_id
            elif message.HasField("navigation"):
                self.pages = [page.page_name for page in message.navigation.app_pages]
            elif message.delta.HasField("new_element"):
                self.elements.append(message.delta.new_element)
            elif message.WhichOneof("type") == "script_finished" and (
                message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                assert not self.all("exception"), self.all("exception")
                return self

    def all(self, kind):
        return [getattr(each, kind) for each in self.elements if each.HasField(kind)]

    def click(self, label):
        button = next(each for each in self.all("button") if each.label.startswith(label))
        return self.run(WidgetState(id=button.id, trigger_value=True))

    def set(self, widget, **value):
        self.values[widget.id] = WidgetState(id=widget.id, **value)

    def upload_headers(self):
        cookie = fetch(self.url, "/_stcore/health").headers["set-cookie"].split(";")[0]
        form = {"Content-Type": "multipart/form-data; boundary=end"}
        return form | {"Cookie": cookie, "X-Xsrftoken": cookie.split("=")[1]}

    def upload(self, name, data, uploader=None):
        """Send a file, which the uploader has from the next run on. Returns the status."""
        start = f'--end\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        body, file_id = start.encode() + data + b"\r\n--end--\r\n", uuid4().hex
        path = f"/_stcore/upload_file/{self.session_id}/{file_id}"
        response = fetch(self.url, path, "PUT", body, **self.upload_headers())
        if uploader:
            files = {"uploaded_file_info": [{"file_id": file_id, "name": name}]}
            self.set(uploader, file_uploader_state_value=files)
        return response.status

    def component(self, name):
        return next(it for it in self.all("bidi_component") if it.component_name.endswith(name))

    @property
    def alerts(self):
        return " ".join(alert.body for alert in self.all("alert")).replace("\\", "")


class Chair(Visitor):
    """A tab on the Chart page, sending drafts as the chart's courier does."""

    def open(self, visit_id):
        self.run()
        self._carry({"resume": {"visit": visit_id}})
        self.opened, self.step = self.run().chart, 0
        return self

    @property
    def chart(self):
        return json.loads(self.component(".chart").json)

    def send(self, values):
        self.step += 1
        draft = self.opened["kept"] | {"token": self.opened["token"], "step": self.step}
        self._carry({"drafts": [draft | {"values": values}]})
        self.ask()

    def save(self, values):
        """Whether the tab would now say Saved."""
        self.send(values)
        return self.wait().is_saved

    @property
    def is_saved(self):
        settled = json.loads(self.component(".courier").json)["settled"]
        return settled.get(self.opened["token"]) == self.step

    def _carry(self, message):
        self.set(self.component(".courier"), json_value=json.dumps({"message": message}))
