"""Puts the page and the built program together as the web folder. `scripts/web` runs this."""

import base64
import gzip
import hashlib
import json
import shutil
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
PAGE_FILES = ["index.html", "icon.svg", "browser.js", "start.js"]


def sha256(content: bytes) -> str:
    return base64.b64encode(hashlib.sha256(content).digest()).decode()


def main(bound: Path, folder: Path) -> None:
    files = {name: (PROJECT / "web" / name).read_bytes() for name in PAGE_FILES}
    files["fieldtrial.js"] = (bound / "fieldtrial.js").read_bytes()
    # Some servers would unpack a file whose name ended in .gz.
    files["fieldtrial.packed"] = gzip.compress((bound / "fieldtrial_bg.wasm").read_bytes(), mtime=0)
    files["start.js"] = files["start.js"].replace(b"@PACKED_BYTES@", b"%d" % len(files["fieldtrial.packed"]))

    digests = json.dumps({name: sha256(content) for name, content in files.items()}).encode()
    worker = (PROJECT / "web/offline.js").read_bytes()
    files["offline.js"] = worker.replace(b"@FILES@", digests).replace(b"@BUILD@", sha256(digests).encode())
    files["LICENSE.txt"] = (PROJECT / "LICENSE").read_bytes()

    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    print(f"{folder}: {len(files)} files, {sum(map(len, files.values())) / 1e6:.2f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
