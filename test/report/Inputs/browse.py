"""Opens a page in Chromium with a script at its end, and prints what that script passes to `say`.

browse.py BROWSER PAGE SCRIPT
"""

import html
import re
import subprocess
import sys
import tempfile
from pathlib import Path

browser, page, script = sys.argv[1:]
probe = f"""<pre id="said"></pre><script>
const say = (...words) => document.getElementById("said").append(words.join(" ") + "\\n");
try {{ {Path(script).read_text(encoding="utf-8")} }} catch (error) {{ say(error); }}
</script>"""
with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    probed = Path(folder, "page.html")
    probed.write_text(Path(page).read_text(encoding="utf-8") + probe, encoding="utf-8")
    # Containers seldom allow the sandbox. No name resolves, so the browser reaches no other host.
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"]
    command = [browser, *options, f"--user-data-dir={folder}", "--dump-dom", probed.as_uri()]
    shown = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
(said,) = re.findall(r'<pre id="said">(.*?)</pre>', shown, re.DOTALL)
print(html.unescape(said))
