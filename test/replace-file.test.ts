import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { replaceFile } from "../src/system/replace-file.ts";
import { createTempDirectory } from "./support/sandbox.ts";

describe("replacing a file", () => {
  it("goes through a link, and keeps the mode and the owner", () => {
    const directory = createTempDirectory();
    const [file, link] = [join(directory, "file"), join(directory, "link")];
    fs.writeFileSync(file, "old");
    fs.chmodSync(file, 0o666);
    if (process.getuid() === 0) fs.chownSync(file, 1234, 5678);
    fs.symlinkSync("file", link);
    const { mode, uid, gid } = fs.statSync(file);

    replaceFile(link, "new");

    expect(fs.readFileSync(file, "utf8")).to.equal("new");
    expect(fs.statSync(file)).to.include({ mode, uid, gid });
    expect(fs.readlinkSync(link)).to.equal("file");
    expect(fs.readdirSync(directory)).to.have.members(["file", "link"]);
  });

  it("leaves no temporary file when it fails", () => {
    const directory = createTempDirectory();
    fs.mkdirSync(join(directory, "folder"));

    expect(() => replaceFile(join(directory, "folder"), "new")).to.throw("EISDIR");

    expect(fs.readdirSync(directory)).to.deep.equal(["folder"]);
  });
});
