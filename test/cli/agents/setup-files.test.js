import { chmodSync, chownSync, lstatSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { CLAUDE_SETTINGS, FILES, makeHome } from "./agent-home.js";

describe("a file is as it was after setup and --remove", () => {
  it.each([
    [
      "gemini",
      "tabs, CRLF and comments",
      '{\r\n\t// top\r\n\t"mcpServers": {\r\n\t\t"a": { "args": [1,2] } // about a\r\n\t\t/* last */\r\n\t}\r\n}\r\n',
    ],
    ["gemini", "a comment where the servers go", '{\n  "mcpServers": {\n    // none yet\n  }\n}\n'],
    ["opencode", "trailing commas", '{\n    "model": "a", // mine, really\n}\n'],
    ["opencode", "a byte order mark", '\ufeff{\n  "model": "a"\n}'],
    ["claude", "one line, a long number and half a character", '{"id":12345678901234567890,"f":1.0,"cut":"\\ud83d"}'],
    ["claude", "an empty object", "{}\n"],
    ["codex", "numbers and a date", "big = 9007199254740993\nf = 1.0 # one\nd = 2020-01-01\n\n[a]\nb = 1\n# end\n"],
    [
      "codex",
      "another server, CRLF and a mark",
      "\ufeff# top\r\n[mcp_servers.a]\r\ncommand = 'a' # c\r\n\r\n# p\r\n[projects.\"/a\"]\r\nt = 1\r\n",
    ],
    ["codex", "an inline table of servers", 'mcp_servers = { a = { command = "a" } } # all\n'],
    ["codex", "dotted keys", 'mcp_servers.a.command = "a"\n\n[x]\ny = 1\n'],
    ["claude", "no servers", '{\n  "mcpServers": {}\n}\n'],
    ["codex", "an empty table of servers", "a = 1\n\n[mcp_servers]\n\n[b]\nc = 1\n"],
    ["codex", "a schema, and a comment on the first table", "#:schema s.json\n\n# about a\n[a]\nb = 1\n"],
    ["codex", "a long value above a commented table", 'a = [\n  "x",\n] # c\n# about b\n[b]\nc = 1\n'],
    ["codex", "the user's own wait for servers", "mcp_optional_startup_grace_ms = 5000\n"],
    ["codex", "only a comment", "# nothing yet\n"],
    ["codex", "nothing", ""],
  ])("%s, with %s", async (name, _, text) => {
    const home = makeHome({ [FILES[name]]: text });
    expect(await home.setup(name)).toMatchObject({ code: 0, stderr: "" });
    expect((await home.setup(name)).stdout).toContain("already set up");
    if (text.includes("\r\n")) expect(home.read(FILES[name])).not.toMatch(/[^\r]\n/);
    await home.setup(name, "--remove");
    expect(home.read(FILES[name])).toBe(text);
  });

  it("with what the user wrote below our table", async () => {
    const home = makeHome({ [FILES.codex]: "a = 1\n" });
    await home.setup("codex");
    const below = "\n# loose\n\n# about b\n[[b]]\nc = 1\n[b.d]\ne = 1\n# end\n";
    home.write(FILES.codex, `${home.read(FILES.codex)}\n[mcp_servers.ask-user.env]\nA = "1"\n${below}`);
    await home.setup("codex", "--remove");
    expect(home.read(FILES.codex)).toBe(`a = 1\n${below}`);
  });
});

describe("setup writes", () => {
  it("in the file's own indentation, below a comment that is about something else", async () => {
    const home = makeHome({ [FILES.gemini]: '{\n\t"ui": { "a": [1] } // mine\n}\n' });
    await home.setup("gemini");
    expect(home.read(FILES.gemini)).toContain(
      '{\n\t"ui": { "a": [1] }, // mine\n\t"mcpServers": {\n\t\t"ask-user": {\n',
    );
  });

  it("new keys above the comment of the next table", async () => {
    const below = "\n# about b\n[b]\nc = 1\n";
    const home = makeHome({
      [FILES.codex]: `[mcp_servers.ask-user]\ncommand = "ask-sidecar"\nargs = ["mcp"]\n${below}`,
    });
    await home.setup("codex");
    expect(home.read(FILES.codex)).toContain(`"deferred" ]\n${below}`);
  });

  it("into an empty file", async () => {
    const home = makeHome({ [FILES.gemini]: "\n" });
    await home.setup("gemini");
    expect(home.json(FILES.gemini).mcpServers["ask-user"].trust).toBe(true);
  });

  it("through a link, and keeps the mode; a new file is private", async () => {
    const home = makeHome({ "dotfiles/claude.json": {} });
    chmodSync(home.path("dotfiles/claude.json"), 0o664);
    symlinkSync("dotfiles/claude.json", home.path(FILES.claude));
    await home.setup("claude");
    expect(lstatSync(home.path(FILES.claude)).isSymbolicLink()).toBe(true);
    expect(home.json("dotfiles/claude.json")).toHaveProperty("mcpServers");
    expect([FILES.claude, CLAUDE_SETTINGS].map((name) => statSync(home.path(name)).mode & 0o777)).toEqual([
      0o664, 0o600,
    ]);
  });

  it.runIf(process.getuid?.() === 0)(
    "and keeps the owner, also of a linked file whose name ends in no letter",
    async () => {
      const home = makeHome({ "dotfiles/claude~": {} });
      chownSync(home.path("dotfiles/claude~"), 1234, 5678);
      const before = statSync(home.path("dotfiles/claude~"));
      symlinkSync("dotfiles/claude~", home.path(FILES.claude));
      await home.setup("claude");
      expect(home.json("dotfiles/claude~")).toHaveProperty("mcpServers");
      const { uid, gid, ino } = statSync(home.path("dotfiles/claude~"));
      expect([uid, gid]).toEqual([1234, 5678]);
      // A file that was written in place could have been read halfway.
      expect(ino).not.toBe(before.ino);
    },
  );

  it("into the one of opencode's files that has our entry", async () => {
    const other = ".config/opencode/opencode.json";
    const home = makeHome({ [other]: "{}" });
    await home.setup("opencode");
    home.write(FILES.opencode, "{}");
    expect((await home.setup("opencode")).stdout).toContain("already set up");
    await home.setup("opencode", "--remove");
    expect(home.all()).toEqual({ [other]: "{}", [FILES.opencode]: "{}" });
  });
});

describe("a file stays untouched, and the lines to add are printed,", () => {
  const edited = (change) => (home, name) => change(home.path(name), home, name);
  const holding = (content) => (home, name) => home.write(name, content);
  const readOnly = (home, name) => chmodSync(home.write(name, "{}"), 0o444);

  it.each([
    ["gemini", "is cut short", holding('{\n"a": 1,\n"b"'), /can't be parsed \(.* in line 3\)/],
    ["gemini", "has a comma that Gemini refuses", holding('{"a":1,}'), /can't be parsed/],
    ["gemini", "is a list", holding("[]"), /must hold an object/],
    ["gemini", "is not UTF-8", holding(Buffer.from('{"a":"\xe9"}', "latin1")), /can't be parsed \(.*utf-8/],
    ["gemini", "has a list for its servers", holding({ mcpServers: [] }), /mcpServers must hold named values/],
    ["gemini", "is read-only", readOnly, /it is read-only/],
    ["claude", "is a folder", edited((path) => mkdirSync(path)), /can't be read/],
    [
      "claude",
      "is a link to nothing",
      edited((path) => symlinkSync("gone", path)),
      /links to a file that is not there/,
    ],
    ["codex", "is broken", holding('a = 1\nkey = "secret\n'), /can't be parsed \(invalid TOML in line 2\)/],
    ["codex", "sets a key twice", holding("a = 1\na = 2\n"), /can't be parsed/],
  ])("when %s's %s", async (name, _, prepare, cause) => {
    const home = makeHome();
    prepare(home, FILES[name]);
    const before = home.all()[FILES[name]];
    const { code, stdout, stderr } = await home.setup(name);
    expect(code).toBe(1);
    expect(stdout).not.toContain("is set up");
    expect(stderr).toContain(`~/${FILES[name]} is left as it was`);
    expect(stderr).toMatch(cause);
    expect(stderr).not.toContain("secret");
    expect(home.all()[FILES[name]]).toBe(before);

    const fresh = makeHome();
    await fresh.setup(name);
    expect(stderr).toContain(fresh.read(FILES[name]).replaceAll(fresh.path(""), home.path("")));
  });

  it("while the agent's other file is changed, and a second run does the rest", async () => {
    const home = makeHome({ [CLAUDE_SETTINGS]: { permissions: { allow: "Read" } } });
    const first = await home.setup("claude");
    expect(first).toMatchObject({ code: 1, stderr: expect.stringContaining("permissions.allow must be a list") });
    expect(first.stdout).toContain("Changed ~/.claude.json");

    home.write(CLAUDE_SETTINGS, {});
    const second = await home.setup("claude");
    expect(second.stdout.match(/^Changed .*/gm)).toEqual([
      "Changed ~/.claude/settings.json:",
      "Changed ~/.claude/skills/ask-sidecar:",
    ]);
  });
});
