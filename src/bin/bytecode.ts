import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";

/*
 * A bytecode file is V8's cached data followed by a CRC-32 of the bundle and that data. V8 itself
 * compares only the length of the source, and crashes on damaged data.
 */

const CHECKSUM_BYTES = 4;

/** Bytecode is valid only for the Node build that saved it. Any other build compiles the source. */
const getBytecodePath = (bundlePath: string): string =>
  `${bundlePath}.${process.version}-${process.platform}-${process.arch}`;

const computeChecksum = (source: Buffer, bytecode: Buffer): number =>
  crc32(bytecode, crc32(source));

/** Saves the bytecode of `script`, which was compiled from the bundle at `bundlePath`. */
export function writeBytecode(bundlePath: string, script: Script): void {
  const bytecode = script.createCachedData();
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(computeChecksum(readFileSync(bundlePath), bytecode));
  writeFileSync(getBytecodePath(bundlePath), Buffer.concat([bytecode, checksum]));
}

/** Returns undefined if the bytecode is missing, damaged, or not saved from `source`. */
function readBytecode(bundlePath: string, source: Buffer): Buffer | undefined {
  const path = getBytecodePath(bundlePath);
  if (!existsSync(path)) return undefined;
  const content = readFileSync(path);
  const size = content.length - CHECKSUM_BYTES;
  if (size <= 0) return undefined;
  const bytecode = content.subarray(0, size);
  return content.readUInt32LE(size) === computeChecksum(source, bytecode) ? bytecode : undefined;
}

/** Returns a script that evaluates to the CommonJS module function of the bundle at `bundlePath`. */
export function compileBundle(bundlePath: string): Script {
  const source = readFileSync(bundlePath);
  return new Script(`(function(exports,require,module,__filename,__dirname){${source}\n})`, {
    filename: bundlePath,
    cachedData: readBytecode(bundlePath, source),
  });
}
