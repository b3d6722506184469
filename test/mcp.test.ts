import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect } from "chai";
import { captureRecord, getTexts } from "./support/records.ts";
import { createTempRepo } from "./support/sandbox.ts";

const RESOURCE_NAMES = ["passport", "status", "captures", "overrides", "records", "policy"];

describe("the MCP server", () => {
  let repo, client;
  beforeEach(() => {
    repo = createTempRepo();
    repo.gsd("init", "--wire", "claude");
  });
  afterEach(() => client.close());

  async function connectClient(env = repo.env) {
    const server = JSON.parse(repo.read(".mcp.json")).mcpServers.gsd;
    client = new Client({ name: "test", version: "1" });
    await client.connect(new StdioClientTransport({ ...server, cwd: repo.dir, env }));
  }
  const readResource = async (name) =>
    (await client.readResource({ uri: `gsd://${name}` })).contents[0].text;

  it("shows what was stored after it started", async () => {
    await connectClient();
    expect(await readResource("passport")).to.include("None is recorded");
    captureRecord(repo, "goal", "Ship it");
    repo.addCapture("a thought");
    repo.addOverride("use Tailwind");
    repo.git("config", "gsd.policy.store", "false");

    expect(await readResource("passport")).to.equal(`${repo.gsd("passport")}\n`);
    expect(getTexts(JSON.parse(await readResource("records")))).to.deep.equal(["Ship it"]);
    expect(getTexts(JSON.parse(await readResource("captures")))).to.deep.equal(["a thought"]);
    expect(getTexts(JSON.parse(await readResource("overrides")))).to.deep.equal(["use Tailwind"]);
    expect(JSON.parse(await readResource("status"))).to.deep.equal(repo.runGsdJson("status"));
    expect(JSON.parse(await readResource("policy"))).to.include({ observe: true, store: false });
  });

  it("mirrors each resource by a tool, and none of them writes", async () => {
    repo.addCapture("a thought");
    await connectClient();
    const getFileChecksums = () =>
      repo.runProgram("sh", ["-c", "find . -type f -exec cksum {} + | sort"]).stdout;
    const before = getFileChecksums();

    const { resources } = await client.listResources();
    const { tools } = await client.listTools();
    expect(resources.map(({ uri }) => uri)).to.deep.equal(
      RESOURCE_NAMES.map((name) => `gsd://${name}`),
    );
    expect(tools.map(({ name }) => name)).to.deep.equal(RESOURCE_NAMES);
    for (const { name, annotations } of tools) {
      expect(annotations.readOnlyHint).to.equal(true);
      expect((await client.callTool({ name })).content[0].text).to.equal(await readResource(name));
    }
    expect(getFileChecksums()).to.equal(before);
  });

  it("names what it cannot read, and goes on serving", async () => {
    await connectClient();
    repo.git("config", "gsd.policy.store", "maybe");
    expect(await readResource("policy").catch(String)).to.include("gsd.policy.store is 'maybe'");
    expect(await readResource("nothing").catch(String)).to.include("not found");
    expect(await readResource("captures")).to.equal("[]");
  });

  it("is an empty server for a teammate without git-gsd", async () => {
    await connectClient({ ...repo.env, PATH: "/usr/bin:/bin" });
    const { resources } = await client.listResources();
    expect(resources.map(({ name }) => name)).to.deep.equal(["git-gsd is not installed"]);
    expect(client.getServerCapabilities()).not.to.have.property("tools");
  });
});
