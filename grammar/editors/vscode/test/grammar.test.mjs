// The TextMate grammar, in the engine that VS Code uses.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { URL } from "node:url";

import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const root = new URL("../../../../", import.meta.url);
const read = (/** @type {string} */ name) => readFileSync(new URL(name, root), "utf8");

await oniguruma.loadWASM(readFileSync(new URL("../node_modules/vscode-oniguruma/release/onig.wasm", import.meta.url)));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => textmate.parseRawGrammar(read("grammar/editors/pfl.tmLanguage.json"), "pfl.json"),
}).loadGrammar("source.pfl");

/** The kinds of samples.txt, by how a scope starts. The first that fits counts. */
const kinds = Object.entries({
  doc: /^comment.line.documentation/,
  comment: /^comment/,
  escape: /^constant.character/,
  format: /^constant.other.format/,
  error: /^invalid/,
  string: /^string/,
  number: /^constant.numeric/,
  constant: /^constant/,
  arrow: /^keyword.control.production/,
  operator: /^keyword.operator(?!.word)/,
  keyword: /^(keyword|storage)/,
  function: /^entity.name.function/,
  symbol: /^entity.name.tag/,
  type: /^(entity.name.type|support.type)/,
});

/** The kind of each UTF-16 unit of each line, and how many rules are open at the end. */
function colour(/** @type {string[]} */ lines) {
  assert(grammar);
  let state = textmate.INITIAL;
  const coloured = lines.map((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.flatMap(({ startIndex, endIndex, scopes }) => {
      const kind = kinds.find(([, pattern]) => pattern.test(scopes.at(-1) ?? ""))?.[0] ?? "plain";
      return Array(endIndex - startIndex).fill(kind);
    });
  });
  return { coloured, depth: state.depth - 1 };
}

const samples = read("grammar/editors/samples.txt").trimEnd().split("\n\n").slice(1).map((text) => text.split("\n"));
/** @type {Set<string>} */
const shownKeywords = new Set(samples.flat().flatMap((line) => line.match(/(?<=^=.* keyword:)\w+/g) ?? []));

for (const sample of samples) {
  test(sample[0], () => {
    const code = sample.filter((line) => !line.startsWith("="));
    const { coloured, depth } = colour(code);
    assert.equal(depth, 0);
    let row = -1;
    for (const line of sample) {
      if (!line.startsWith("=")) {
        row += 1;
        continue;
      }
      let end = 0;
      for (const claim of line.slice(2).split("  ")) {
        const [kind, text] = claim.split(/:(.*)/);
        const escaped = text.replace(/\W/gu, (c) => (c < "~" && c !== " " ? `\\${c}` : c));
        const found = code[row].slice(end).search(/^\w+$/.test(text) ? `\\b${escaped}\\b` : escaped);
        assert(found >= 0, `${claim} is not in ${code[row]}`);
        end += found + text.length;
        assert.deepEqual([...new Set(coloured[row].slice(end - text.length, end))], [kind], `${claim} in ${code[row]}`);
      }
    }
  });
}

test("the keywords are those of Pfl.g4", () => {
  const rules = read("grammar/Pfl.g4").replace(/^\s*\/\/.*/gm, "");
  const wordsIn = (/** @type {string} */ text) => [...text.matchAll(/'([a-z]{2,})'/g)].map((match) => match[1]);
  const nameRule = rules.match(/^name\n[^;]*/m)?.[0] ?? "";
  const alsoNames = [...wordsIn(nameRule), ...(nameRule.match(/\b[A-Z]+\b/g) ?? []).map((name) => name.toLowerCase())];
  const keywords = new Set(wordsIn(rules));
  assert(keywords.size > 40);
  for (const word of keywords) {
    const alone = colour([word]).coloured[0][0];
    if (alsoNames.includes(word)) {
      assert.equal(alone, "plain", word);
      assert(shownKeywords.has(word), `samples.txt does not show \`${word}\` as a keyword`);
    } else {
      assert.match(alone, /keyword|constant/, word);
    }
  }
  const { repository } = JSON.parse(read("grammar/editors/pfl.tmLanguage.json"));
  for (const { name, match } of repository.keyword.patterns) {
    if (!/^(keyword|storage|constant)/.test(name)) continue;
    for (const word of match.match(/[a-z]{2,}/g)) assert(keywords.has(word), `\`${word}\` is no keyword`);
  }
});

test("each script of the project ends with no rule open, and has nothing marked as wrong", () => {
  const scripts = ["stdlib/prelude/", "stdlib/classes/", "examples/"].flatMap((folder) =>
    readdirSync(new URL(folder, root)).filter((name) => name.endsWith(".pfl")).map((name) => folder + name));
  assert(scripts.length > 30);
  for (const name of scripts) {
    const { coloured, depth } = colour(read(name).split("\n"));
    assert.deepEqual([depth, coloured.flat().includes("error")], [0, false], name);
  }
});
