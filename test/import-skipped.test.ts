import { expect } from "chai";
import { createTempRepo } from "./support/sandbox.ts";

const TOKEN = ["ghp", "k3J9xQ2mVb7Lr5Tz8Wn4Yc6Hd1Fs0Ga9PeUo"].join("_");

describe("import of an invalid entry", () => {
  it("masks a secret in the heading that the warning quotes", () => {
    const repo = createTempRepo();
    repo.write("in.md", `### CAP-00000001 ${TOKEN}\n**Text:**\n**Status:** pending\n`);

    const { output } = repo.tryGsd("import", "in.md");

    expect(output).to.include("line 1: 'CAP-00000001 [masked]' has no text");
    expect(output).not.to.include(TOKEN);
  });
});
