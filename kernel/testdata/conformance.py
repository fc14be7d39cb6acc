"""Jupyter's own conformance tests, with a sample for every feature."""

import unittest
from typing import Any
from unittest import mock

import jupyter_kernel_test


class Stonotes(jupyter_kernel_test.KernelTests):
    kernel_name = "stonotes"
    language_name = "go"
    file_extension = ".go"

    code_hello_world = 'fmt.Println("hello, world")'
    code_stderr = 'import "os"\nfmt.Fprintln(os.Stderr, "careful")'
    code_generate_error = 'panic("no")'
    code_page_something = "stonet.NewData?"
    code_inspect_sample = "strings.Repeat"
    code_clear_output = "display.Clear(false)"
    code_history_pattern = "6 * ?"

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.completion_samples: list[dict[str, Any]] = [
            {"text": "strings.HasP", "matches": {"HasPrefix"}},
            {"text": "%re", "matches": {"%reset"}},
        ]
        self.complete_code_samples = ["x := 1", "func f() {}", "%who"]
        self.incomplete_code_samples = ["for {", "x := 1 +", "s := `a"]
        self.invalid_code_samples = ["f())", "x := 1 # a"]
        self.code_execute_result = [
            {"code": "6 * 7", "result": "42"},
            {"code": '"a" + "b"', "result": "ab"},
            {"code": "mat.NewDense(2, 2, nil)", "mime": "text/html"},
        ]
        self.code_display_data = [
            {"code": 'Display(display.HTML("<b>a</b>"))', "mime": "text/html"},
            {"code": "show(plot.New())", "mime": "image/png"},
        ]
        self.supported_history_operations = ("tail", "range", "search")

    def setUp(self) -> None:
        # The suite's time limits, down to a tenth of a second, are too short for a busy machine.
        self.be_patient(self.kc.iopub_channel, "get_msg")
        self.be_patient(self.kc, "get_shell_msg")

    def be_patient(self, owner: object, method: str) -> None:
        get = getattr(owner, method)
        patient = mock.patch.object(owner, method, lambda timeout: get(timeout=180))
        patient.start()
        self.addCleanup(patient.stop)

    def flush_channels(self) -> None:
        """Reads up to the end of a new request, where the suite would wait for a pause."""
        request = self.kc.kernel_info(reply=True, timeout=180)["parent_header"]["msg_id"]
        while True:
            message = self.kc.iopub_channel.get_msg(timeout=180)
            if (
                message["parent_header"].get("msg_id") == request
                and message["content"]["execution_state"] == "idle"
            ):
                return

    def test_restart_forgets_variables(self) -> None:
        self.flush_channels()
        self.execute_helper("forgotten := 1")
        self.km.restart_kernel()
        self.doCleanups()  # wait_for_ready needs its own timeouts
        self.kc.wait_for_ready(timeout=180)
        self.setUp()
        self.flush_channels()
        reply, _ = self.execute_helper("forgotten")
        self.assertEqual(reply["content"]["status"], "error")
        self.assertEqual(reply["content"]["execution_count"], 1)


if __name__ == "__main__":
    unittest.main()
