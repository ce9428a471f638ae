// The scene, its controls and the inspector, as a user meets them.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { eventually, launch, Session, type } from "./browser.js";

const [RED, GREEN, BLUE] = [0, 1, 2];
const HOSTILE = "<img src=x onerror=alert(1)>";
const TOWER = `param height: float = 4 in 1..=4;
param tint: color = color("#ff0000");
grammar Tower() {
  Plot -> extrude(height) material(Material(tint)) Wall(name = "${HOSTILE}", age = 7);
}
filter lift(target: Object, by: float = 0.5 in 0..=3) {
  for wall: Wall in target { wall.translate(vec3(0, by, 0)); }
}
scene.spawn(Tower(), on = rect(2, 2));
lift(scene);
`;
const PAIR = `scene.add(Crate, box(1, 1, 1), "crate", material = Material(color(1, 0, 0)));
scene.add(Crate, box(1, 1, 1), "crate", vec3(2, 0, -1), material = Material(color(0, 0, 1)));`;

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

async function tower(context) {
  const session = new Session(context, browser);
  session.write("tower.pfl", TOWER);
  const page = await session.view("tower.pfl");
  const red = await eventually(
    () => session.patch(RED),
    ({ share }) => share > 0.05,
  );
  return { session, page, red };
}

test("saving the script changes the scene and keeps the camera", async (context) => {
  const { session, page, red } = await tower(context);
  const first = await session.textOf("Camera");
  await page.mouse.move(red.x, red.y);
  await page.mouse.down();
  await page.mouse.move(red.x + 90, red.y + 20);
  await page.mouse.up();
  const turned = await eventually(
    () => session.textOf("Camera"),
    (camera) => camera !== first,
  );
  session.write("tower.pfl", TOWER.replace("#ff0000", "#0000ff") + "scene.add(Floor, rect(9, 9));");
  await eventually(() => session.textOf("Triangles"), "14 triangles");
  assert.ok((await session.patch(BLUE)).share > 0.05);
  assert.equal((await session.patch(RED)).share, 0);
  assert.equal(await session.textOf("Camera"), turned);
});

test("sliders and pickers change the scene, and not the file", async (context) => {
  const { session, page, red } = await tower(context);
  await page.getByLabel("height slider").fill("1");
  const low = await eventually(
    () => session.patch(RED),
    ({ share }) => share < 0.6 * red.share,
  );
  assert.ok(low.y > red.y + 40);
  assert.equal(await page.getByLabel("height", { exact: true }).inputValue(), "1");
  await page.getByRole("region", { name: "lift at line 10" }).getByLabel("by slider").fill("3");
  await eventually(
    () => session.patch(RED),
    ({ y }) => y < low.y - 100,
  );
  await page.getByLabel("tint", { exact: true }).fill("#00ff00");
  await eventually(
    () => session.patch(GREEN),
    ({ share }) => share > 0.01,
  );
  assert.equal(String(session.read("tower.pfl")), TOWER);
});

test("an error shows with its line over the last good scene", async (context) => {
  const { session, page, red } = await tower(context);
  session.write("tower.pfl", TOWER.replace("extrude(height)", "extrude(hieght)"));
  const errors = await session.textOf("Errors");
  for (const part of ["tower.pfl:4:19", "unknown name `hieght`", HOSTILE, "did you mean `height`?"])
    assert.ok(errors.includes(part), errors);
  assert.ok((await session.patch(RED)).share > 0.7 * red.share);
  await session.screenshot("error");
  session.write("tower.pfl", TOWER);
  await page.getByLabel("Errors").waitFor({ state: "detached" });
});

test("a click tells what an object is and who made it", async (context) => {
  const { session, page } = await tower(context);
  await session.click(RED);
  assert.equal(await session.textOf("Class"), "Wall");
  assert.equal(await page.getByLabel("Inspector").getByRole("heading").first().locator("span").innerText(), HOSTILE);
  assert.equal(await page.getByLabel("Inspector").locator("img").count(), 0);
  assert.match(await session.textOf("Attributes"), /age\s+7/);
  assert.equal(
    (await session.textOf("History")).replaceAll(/\s+/g, " "),
    "added script tower.pfl:9 Tower tower.pfl:3 Tower.Plot tower.pfl:4 moved script tower.pfl:10 lift tower.pfl:7",
  );
});

test("a scene gets a class corrected and filters stacked, compared and saved", async (context) => {
  const session = new Session(context, browser);
  session.write("pair.pfl", PAIR);
  session.write(
    "mine.pfl",
    "pub filter dye(target: Object, green: float = 0 in 0..=1) { for o: Object in target { o.material.color = color(0, green, 0); } }",
  );
  session.pfl("run", "pair.pfl", "-o", "pair.obj");
  const page = await session.view("pair.obj", "--use", "mine.pfl");
  await session.click(RED);
  assert.match(await session.textOf("Why"), /its name says `crate`/);
  await type(page.getByLabel("Class", { exact: true }), "Table");
  await eventually(
    () => session.textOf("Why"),
    (why) => why.includes("map"),
  );
  assert.match(String(session.read("pair.map.csv")), /,Table,/);

  await page.getByRole("button", { name: "Add a filter" }).click();
  await session.choose("dye");
  await page.getByRole("button", { name: "Selection" }).click();
  await page.getByLabel("green slider").fill("1");
  await page.getByLabel("Close").click();
  await eventually(
    () => session.patch(GREEN),
    ({ share }) => share > 0.01,
  );
  assert.ok((await session.patch(BLUE)).share > 0.01);

  await page.getByRole("button", { name: "Compare" }).click();
  await page.getByLabel("Wipe").press("End");
  await eventually(
    () => session.patch(RED),
    ({ share }) => share > 0.01,
  );
  assert.equal((await session.patch(GREEN)).share, 0);
  await page.getByLabel("Wipe").press("Home");
  await eventually(
    () => session.patch(RED),
    ({ share }) => share === 0,
  );

  for (const name of ["saved.glb", "stack.pfl"]) {
    await page.getByRole("button", { name: "Save…" }).click();
    await page.getByLabel("File name").fill(name);
    await page.getByRole("button", { name: "Save", exact: true }).click();
    await page.getByRole("alert").getByText(name).waitFor();
  }
  session.pfl(...String(session.read("stack.pfl")).split("\n")[0].split(/\s+/).slice(2));
  assert.deepEqual(session.read("out.glb"), session.read("saved.glb"));
});

test("the REPL's scene is live", async (context) => {
  const session = new Session(context, browser);
  await session.start(["repl"], ":view --no-open\n");
  session.program.stdin.write(`${PAIR}\n`);
  await eventually(() => session.textOf("Triangles"), "24 triangles");
  session.program.stdin.write(":undo\n");
  await eventually(() => session.textOf("Triangles"), "12 triangles");
  session.program.kill = () => session.program.stdin.end();
});

test("tiles of an endless world come and go as the camera flies", async (context) => {
  const session = new Session(context, browser);
  session.write(
    "world.pfl",
    `let t = world_tile();
    for i in 0..rand_int(1, 40) { scene.add(Rock, box(20, rand(9, 60), 20), at = vec3(t.x + rand(), 0, t.z + rand()) * t.size); }
    scene.add(Ground, rect(t.size, t.size), "{t.x} {t.z}", vec3(t.x, 0, t.z) * t.size, material = Material(color(0, 1, 0)));`,
  );
  const page = await session.view("world.pfl");
  const tiles = async () => (await page.getByLabel("Scene", { exact: true }).getAttribute("data-tiles")).split(" ");
  const fly = async (key, until) => {
    await page.keyboard.down(key);
    await eventually(tiles, until);
    await page.keyboard.up(key);
  };
  await eventually(tiles, (all) => all.length === 25);
  await session.click(GREEN);
  await eventually(
    () => session.textOf("Inspector"),
    (text) => /Ground|Rock/.test(text),
  );
  await fly("KeyW", (all) => !all.some((name) => name.startsWith("0,0,")));
  assert.ok((await tiles()).length <= 49);
  await fly("KeyS", (all) => all.some((name) => name.startsWith("0,0,")));
});
