"""`pfl lsp` with a real client: headless Neovim, which follows neovim_session.lua."""
import json
import subprocess
from pathlib import Path

from harness import PFL, ProgramTest

TREES = """pub struct Baum { name: string = "🌲"; höhe: float = 1; }
## Lässt ihn wachsen.
pub fn wachse(baum: Baum) -> float { return baum.höhe + 1; }
"""
MAIN = """import "bäume.pfl";
let  eiche=Baum( );
print( ["🌳🌳 é":eiche.höhx,"🌳 {eiche.wachse()}": 1] );
"""


class Neovim(ProgramTest):
    def test_an_editing_session(self):
        self.write("bäume.pfl", TREES)
        homes = {f"XDG_{kind}_HOME": str(self.cache) for kind in ("CACHE", "CONFIG", "DATA", "STATE")}
        self.launch["env"].update(homes, PFL=PFL, LC_ALL="C.UTF-8",
                                  SESSION=str(Path(__file__).with_name("neovim_session.lua")))
        subprocess.run(["nvim", "--headless", "--clean", "-n", self.write("mein wald.pfl", MAIN), "-c",
                        "lua dofile(vim.env.SESSION)"],
                       stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=300, **self.launch)
        seen = json.loads(self.read("seen.json"))
        self.assertIsNone(seen.get("failure"))
        self.assertEqual(seen["problem"], ["`Baum` has no field `höhx`\nhint: did you mean `höhe`?", "höhx"])
        self.assertEqual(seen["menu"], ["höhe"])
        self.assertIn("fn wachse(baum: Baum) -> float", seen["hover"])
        self.assertIn("Lässt ihn wachsen.", seen["hover"])
        self.assertEqual(seen["definition"], ["bäume.pfl", "höhe: float = 1; }"])
        self.assertEqual(self.read("bäume.pfl").decode(), TREES.replace("höhe", "größe"))
        self.assertEqual(self.read("mein wald.pfl").decode(),
                         'import "bäume.pfl";\nlet eiche = Baum();\n'
                         'print(["🌳🌳 é": eiche.größe, "🌳 {eiche.wachse()}": 1]);\n')
        self.assertEqual(seen["status"], 0)
