"""A real kernel, driven as a front end drives it."""

import subprocess

import psutil
from jupyter_client.manager import start_new_kernel


class Kernel:
    """Runs for the length of a `with` block. Each call returns once the kernel is idle again."""

    def __enter__(self) -> "Kernel":
        self.manager, self.client = start_new_kernel(stderr=subprocess.DEVNULL)
        self.widget = ""
        self.drawing = ""
        """The HTML that the live view shows."""
        return self

    def __exit__(self, *error: object) -> None:
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)

    def run(self, code: str) -> None:
        """Runs the code, always as the same cell."""
        content = {"code": code, "silent": False, "store_history": True, "user_expressions": {}, "allow_stdin": False}
        self._exchange("execute_request", content)

    def click(self, message: dict[str, object]) -> None:
        self._exchange("comm_msg", {"comm_id": self.widget, "data": {"method": "custom", "content": message}})

    def cell(self, code: str) -> None:
        """Runs a magic, and waits until its live view is there."""
        self.run(code)
        self.click({"action": "open"})

    def megabytes(self) -> float:
        process = psutil.Process(self.manager.provisioner.pid)
        return sum(each.memory_info().rss for each in (process, *process.children())) / 1e6

    def _exchange(self, kind: str, content: dict[str, object]) -> None:
        request = self.client.session.msg(kind, content, metadata={"cellId": "cell"})
        self.client.shell_channel.send(request)
        while True:
            message = self.client.get_iopub_msg(timeout=600)
            reply = message["content"]
            assert message["msg_type"] != "error", reply
            if message["msg_type"] == "comm_open":
                self.widget = reply["comm_id"]
            if message["msg_type"] == "comm_msg" and reply["data"]["method"] == "custom":
                answer = reply["data"]["content"]
                assert "html" in answer, answer
                self.drawing = answer["html"]
            is_ours = message["parent_header"].get("msg_id") == request["header"]["msg_id"]
            if is_ours and reply.get("execution_state") == "idle":
                return
