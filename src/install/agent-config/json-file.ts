import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from "jsonc-parser";
import { isDeepStrictEqual } from "node:util";
import { GsdError } from "../../system/errors.ts";
import type { ManagedFile } from "../managed-files/managed-file.ts";
import { appendJsonChild, removeJsonChild } from "./json-edit.ts";

/** An array item or object property that git-gsd manages in a JSON file. */
export interface ManagedJsonEntry {
  /** The path of the array or object that contains the entry. */
  keyPath: string[];
  /** The property name; undefined for an array item. An existing property is not overwritten. */
  key?: string;
  value: unknown;
  /** The agent's default items for an absent array. They are included when the array is created. */
  defaults?: unknown[];
  /** The user may have written the same entry, so it alone does not indicate an installation. */
  canBeUserDefined?: true;
}

export function createManagedJsonFile(path: string, entries: ManagedJsonEntry[]): ManagedFile {
  return {
    path,
    addManagedContent(text = "") {
      const initialText = text.trim() === "" ? "{}\n" : text;
      return entries.reduce(
        (editedText, entry) => addJsonEntry(path, editedText, entry),
        initialText,
      );
    },
    removeManagedContent(text) {
      if (!text.includes("gsd")) return text;
      const root = parseJsonSettings(path, text);
      if (!entries.some((entry) => !entry.canBeUserDefined && findEntryNode(root, entry)))
        return text;
      const remainingText = entries.reduceRight(
        (editedText, entry) => removeJsonEntry(path, editedText, entry),
        text,
      );
      return /^\s*\{\s*\}\s*$/.test(remainingText) ? undefined : remainingText;
    },
  };
}

function addJsonEntry(
  path: string,
  text: string,
  { keyPath, key, value, defaults = [] }: ManagedJsonEntry,
): string {
  let node = parseJsonSettings(path, text);
  for (const [depth, name] of keyPath.entries()) {
    const child = findNodeAtLocation(node, [name]);
    if (!child) {
      const container = key === undefined ? [...defaults, value] : { [key]: value };
      const nestedValue = keyPath
        .slice(depth + 1)
        .reduceRight<unknown>((innerValue, outerKey) => ({ [outerKey]: innerValue }), container);
      return appendJsonChild(text, node, nestedValue, name);
    }
    const expectedType = key === undefined && depth === keyPath.length - 1 ? "array" : "object";
    if (child.type !== expectedType)
      throw createInvalidSettingsError(
        path,
        `'${keyPath.slice(0, depth + 1).join(".")}' is not an ${expectedType}`,
      );
    node = child;
  }
  const existingNode =
    key === undefined ? findArrayItem(node, value) : findNodeAtLocation(node, [key]);
  return existingNode ? text : appendJsonChild(text, node, value, key);
}

function removeJsonEntry(path: string, text: string, entry: ManagedJsonEntry): string {
  let node = findEntryNode(parseJsonSettings(path, text), entry);
  if (!node) return text;
  // Also remove each container that has no other content, including comments.
  for (let container = node.parent; container?.parent; container = node.parent) {
    const siblingValues = container.children?.filter((child) => child !== node).map(getNodeValue);
    const surroundingText =
      text.slice(container.offset, node.offset) +
      text.slice(node.offset + node.length, container.offset + container.length);
    const isOtherwiseEmpty =
      siblingValues?.length === 0 || isDeepStrictEqual(siblingValues, entry.defaults);
    if (!isOtherwiseEmpty || /\/[/*]/.test(surroundingText)) break;
    node = container.parent;
  }
  return removeJsonChild(text, node);
}

function findEntryNode(root: Node, { keyPath, key, value }: ManagedJsonEntry): Node | undefined {
  const node = findNodeAtLocation(root, key === undefined ? keyPath : [...keyPath, key]);
  if (!node) return undefined;
  if (key === undefined) return findArrayItem(node, value);
  return hasNodeValue(node, value) ? node.parent : undefined;
}

const findArrayItem = (array: Node, value: unknown): Node | undefined =>
  array.children?.find((item) => hasNodeValue(item, value));

/** The parser creates null-prototype objects; `structuredClone` converts them to plain objects. */
const hasNodeValue = (node: Node, value: unknown): boolean =>
  isDeepStrictEqual(structuredClone(getNodeValue(node)), value);

function parseJsonSettings(path: string, text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\uFEFF/, " "), errors, {
    allowTrailingComma: path.includes("opencode"),
  });
  const [error] = errors;
  if (error) {
    const lineNumber = text.slice(0, error.offset).split("\n").length;
    throw createInvalidSettingsError(
      path,
      `it is not valid JSON (${printParseErrorCode(error.error)} on line ${lineNumber})`,
    );
  }
  if (root?.type !== "object")
    throw createInvalidSettingsError(path, "the top-level JSON value is not an object");
  return root;
}

export const createInvalidSettingsError = (path: string, cause: string): GsdError =>
  new GsdError({
    code: "invalid-settings",
    message: `cannot edit ${path}: ${cause}`,
    hint: "correct the file, then run the command again",
  });
