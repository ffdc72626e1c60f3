"""Write the manual's Python examples into a folder, as modules for mypy to check."""

import doctest
import re
import sys
from pathlib import Path

root, folder = Path(__file__).parent.parent, Path(sys.argv[1])
folder.mkdir()
for page in root / "README.md", *root.glob("docs/*.md"):
    text = page.read_text("utf-8")
    if examples := doctest.DocTestParser().get_examples(text):
        name = f"{page.stem.replace('-', '_')}_examples.py"
        (folder / name).write_text("".join(each.source for each in examples), "utf-8")
    for name, code in re.findall(r"(?ms)^```python file=(\S+)\n(.*?)^```$", text):
        (folder / name).write_text(code, "utf-8")
