// Building and reading filters as graphs.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { eventually, launch, Session, type } from "./browser.js";

const STREET = `grammar Hut() : Building {
  Plot -> extrude(2) comp(faces) { side: Wall | top: Roof };
}
for i in 0..4 { scene.spawn(Hut(), on = rect(2, 2), at = vec3(3 * i, 0, 0)); }
`;
const NEGLECT = `filter neglect(target: Object, oldest: float = 80 in 0..=200) {
  for b: Building in target { b.age = rand(0, oldest); }
  for s: Wall | Roof in target where s.age > 10 { moss(s, amount = s.age / 200); }
}
neglect(scene);
`;

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

class Editor {
  constructor(session) {
    this.session = session;
    this.page = session.page;
  }

  /** By its place in the script: `1.body.0` is the first step in the body of the second. */
  block(id) {
    return this.page.locator(`.react-flow__node[data-id="${id}"]`);
  }

  /** Waits until the graph of the new text is shown. */
  async change(act) {
    const version = () => this.page.locator(".react-flow").getAttribute("data-version");
    const old = await eventually(version, (now) => now !== null);
    await act();
    await eventually(version, (now) => now !== null && now !== old);
  }

  add(owner, title, signature = "") {
    return this.change(async () => {
      await this.block(owner).getByLabel("Add to body").click();
      await this.page.getByRole("searchbox").fill(title);
      await this.page.getByRole("listbox").getByRole("option").filter({ hasText: signature }).first().click();
    });
  }

  write(id, label, text) {
    return this.change(() => type(this.block(id).getByLabel(label, { exact: true }), text));
  }

  wire(from, output, to, input) {
    const port = (id, handle) => this.block(id).locator(`[data-handleid="${handle}"]`);
    return this.change(() => port(from, `out:${output}`).dragTo(port(to, input), { steps: 3 }));
  }
}

test("neglect is built on an empty canvas, and does what the typed filter does", async (context) => {
  const session = new Session(context, browser);
  session.write("street.pfl", STREET);
  session.write("typed.pfl", NEGLECT);
  session.pfl("run", "street.pfl", "-o", "street.glb");
  const page = await session.view("built.pfl", "-i", "street.glb", "--density", "16");
  const editor = new Editor(session);
  await page.getByRole("button", { name: "Graph" }).click();
  await editor.change(() => type(page.getByLabel("New filter"), "neglect"));
  await editor.block("start").getByText("neglect").waitFor();
  await editor.write("start", "New parameter", "oldest: float = 80 in 0..=200");

  await editor.add("start", "for each");
  await editor.write("0", "classes", "Building");
  await editor.write("0", "name", "b");
  await editor.add("0", "set .age");
  await editor.add("0", "rand", "low: float");
  await editor.wire("start", "oldest", "0.body.1", "high");
  await editor.wire("0.body.1", "value", "0.body.0", "to");

  await editor.add("start", "for each");
  await editor.write("1", "classes", "Wall | Roof");
  await editor.write("1", "name", "s");
  await editor.add("1", "moss");
  for (const [operator, constant, to, input] of [
    [">", "10", "1", "where"],
    ["/", "200", "1.body.0", "amount"],
  ]) {
    await editor.add("1", operator);
    await editor.write("1.body.1", "b", constant);
    await editor.add("1", ".age");
    await editor.wire("1.body.2", "value2", "1.body.1", "a");
    await editor.wire("1.body.1", "value", to, input);
  }

  const words = (text) => String(text).split(/\s+/).join(" ");
  assert.equal(words(session.read("built.pfl")), words(NEGLECT));
  for (const name of ["built", "typed"])
    session.pfl("run", `${name}.pfl`, "-i", "street.glb", "--density", "16", "-o", `${name}.glb`);
  assert.deepEqual(session.read("built.glb"), session.read("typed.glb"));
  assert.match(session.pfl("diff", "street.glb", "built.glb"), /repainted/);
});

test("wires have the colours of types, warnings are on blocks, and filters open", async (context) => {
  const session = new Session(context, browser);
  session.write("a.pfl", NEGLECT);
  const page = await session.view("a.pfl");
  const editor = new Editor(session);
  await page.getByRole("button", { name: "Graph" }).click();
  await page.getByLabel("Open neglect").click();
  const colorOf = (type) =>
    page
      .locator(`.react-flow__edge[aria-label="${type}"] .react-flow__edge-path`)
      .first()
      .evaluate((path) => path.style.stroke);
  assert.deepEqual(
    [await colorOf("float"), await colorOf("bool"), await colorOf("Building")],
    ["rgb(76, 195, 138)", "rgb(236, 95, 125)", "rgb(240, 146, 60)"],
  );

  session.write("a.pfl", NEGLECT.replace("b.age = rand", "let unused = rand"));
  await editor.block("0.body.0").getByText("`unused`").waitFor();
  await page.getByLabel("Open moss").click();
  await page.getByText("only to look at").waitFor();
  await editor.block("start").getByText("moss").waitFor();
  assert.equal(await page.getByRole("button", { name: "Add a block" }).isDisabled(), true);
  await session.screenshot("moss");
  await page.getByRole("button", { name: "Back" }).click();
  await editor.block("start").getByText("neglect").waitFor();
});
