import {
  appendFileSync,
  closeSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  statSync,
} from "node:fs";
import { dirname } from "node:path";

/**
 * Appends `text` to the file at `path`, and returns the file's size in bytes. If another process
 * renames the file meanwhile, appends to its successor too: the renamed file may have been read
 * before `text` reached it.
 */
export function appendToRotatedFile(path: string, text: string, { flush = false } = {}): number {
  mkdirSync(dirname(path), { recursive: true });
  for (;;) {
    const descriptor = openSync(path, "a");
    try {
      appendFileSync(descriptor, text);
      if (flush) fsyncSync(descriptor);
      const { ino, size } = fstatSync(descriptor);
      if (statSync(path, { throwIfNoEntry: false })?.ino === ino) return size;
    } finally {
      closeSync(descriptor);
    }
  }
}
