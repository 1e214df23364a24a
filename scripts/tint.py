"""Puts WGSL modules through Tint, the compiler in Chromium's WebGPU. It is stricter than wgpu's own.

Each module must compile without a warning, and each compute entry point must make a pipeline. The browser is headless,
draws on SwiftShader, and talks only to a server that this script runs on the loopback address.
"""

import argparse
import json
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

TIME_LIMIT_S = 600

PAGE = r"""<!doctype html><script type="module">
async function check(device, name, code) {
    const module = device.createShaderModule({ code });
    const { messages } = await module.getCompilationInfo();
    const problems = messages.map((one) => `${one.type} at line ${one.lineNum}: ${one.message}`);
    // A sheet in several banks binds more buffers than WebGPU promises, so only its module is checked.
    const fits = !name.includes("banks");
    const entries = fits ? [...code.matchAll(/@compute[^{]*?fn (\w+)/g)].map((match) => match[1]) : [];
    for (const entryPoint of problems.length ? [] : entries) {
        const made = device.createComputePipelineAsync({ layout: "auto", compute: { module, entryPoint } });
        await made.catch((why) => problems.push(`${entryPoint}: ${why.message}`));
    }
    return { name, pipelines: entries.length, problems };
}

const results = [];
try {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    for (const [name, code] of await (await fetch("modules")).json()) {
        results.push(await check(device, name, code));
    }
} catch (why) {
    results.push({ name: "WebGPU", pipelines: 0, problems: [String(why)] });
}
await fetch("results", { method: "POST", body: JSON.stringify(results) });
</script>"""

BROWSER_FLAGS = [
    "--headless",
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-angle=swiftshader",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
]


def serve(modules: list[Path], answers: "queue.Queue[bytes]") -> ThreadingHTTPServer:
    """Starts a server that hands out the page and the modules, and puts the page's answer in `answers`."""
    listing = json.dumps([[path.name, path.read_text(encoding="utf-8")] for path in modules])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write((listing if self.path == "/modules" else PAGE).encode())

        def do_POST(self) -> None:
            answers.put(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(204)
            self.end_headers()

        def log_message(self, format: str, *args: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def ask_browser(browser: str, modules: list[Path]) -> bytes:
    answers: queue.Queue[bytes] = queue.Queue()
    address = f"http://127.0.0.1:{serve(modules, answers).server_port}/"
    # Chromium refuses to run as root with its sandbox on.
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile, tempfile.TemporaryFile("w+") as log:
        command = [browser, *BROWSER_FLAGS, *as_root, f"--user-data-dir={profile}", address]
        with subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True) as process:
            for _ in range(TIME_LIMIT_S):
                try:
                    answer = answers.get(timeout=1)
                except queue.Empty:
                    if process.poll() is None:
                        continue
                    break
                os.killpg(process.pid, signal.SIGKILL)
                return answer
            process.kill()
        log.seek(0)
        sys.exit(f"{log.read()}\nThe browser gave no answer.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("browser", help="Chromium's or Chrome's command")
    parser.add_argument("modules", nargs="+", type=Path, help="files that `fieldtrial shaders` wrote")
    asked = parser.parse_args()
    results = json.loads(ask_browser(asked.browser, asked.modules))
    for result in results:
        verdict = "\n  ".join(["FAILED", *result["problems"]]) if result["problems"] else "ok"
        print(f"Tint: {result['name']}, {result['pipelines']} pipelines: {verdict}")
    sys.exit(any(result["problems"] for result in results))


if __name__ == "__main__":
    main()
