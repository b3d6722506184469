import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { GsdError } from "./errors.ts";
import { ignoreMissingFile, listDirectoryNames } from "./ignore-errors.ts";
import { replaceFile } from "./replace-file.ts";
import type { StateFormat } from "./state-encoding.ts";

/*
 * The files that git-gsd keeps in a git directory. Each is declared with `defineStateFile` beside
 * the code that uses it, and is listed in `src/install/state-stores.ts`.
 */

interface GitDirByScope {
  worktree: { gitDir: string };
  repository: { commonDir: string };
}
type Scope = keyof GitDirByScope;

export interface StateDeclaration<Value, StoreScope extends Scope, Name extends string> {
  /** The path in the git directory. In a family of files, each `*` is a key without dots. */
  name: Name;
  scope: StoreScope;
  /**
   * Deleting a cache costs only repeated work or a message. `uninstall` deletes caches, and the
   * files of a family expire.
   */
  retention: "persistent" | "cache";
  /** If true, `redact` deletes a cache, and replaces the text in a persistent file. */
  containsEntryText: boolean;
  format: StateFormat<Value>;
  /** The effect of deleting a file. `doctor` prints it when it moves a damaged one aside. */
  consequence: string;
  /** If false, a write is neither atomic nor flushed to disk. Only for a text format. */
  isDurable?: false;
  mode?: number;
  /** A cache for which this returns true is neither pruned nor uninstalled. */
  isInUse?(file: StateFile<Value>): boolean;
  /** Erases text from a file that a text replacement would corrupt. */
  redact?(file: StateFile<Value>, redaction: Redaction): void;
}

export interface Redaction {
  /** Undefined if the text is a stop reason. */
  entryId?: string;
  matches(content: string): boolean;
  redact(content: string): string;
}

export interface StateFile<Value> {
  gitDir: string;
  path: string;
  keys: string[];
  exists(): boolean;
  /** Returns undefined if the file is missing or damaged. `doctor` reports a damaged one. */
  read(): Value | undefined;
  write(value: Value): void;
  remove(): void;
}

type Keys<Name> = Name extends `${string}*${infer Rest}` ? [string, ...Keys<Rest>] : [];

export interface StateStore<
  Value = unknown,
  StoreScope extends Scope = Scope,
  Name extends string = string,
> extends StateDeclaration<Value, StoreScope, Name> {
  getFile(repo: GitDirByScope[StoreScope], ...keys: Keys<Name>): StateFile<Value>;
  /** Returns the existing files. */
  listFiles(repo: GitDirByScope[StoreScope], options?: ListOptions): StateFile<Value>[];
}

/** The optional suffix of a temporary file, in any version. Every file here belongs to git-gsd. */
const TEMPORARY_SUFFIX_SOURCE = String.raw`(?:\.(?:gsd-tmp-)?\d+)?`;

export interface ListOptions {
  /** Also lists the temporary files of writes that are in progress or were killed. */
  includeTemporaryFiles?: boolean;
}

export type StateValue<Store> = Store extends { format: StateFormat<infer Value> } ? Value : never;

/** Only the last segment of `declaration.name` may contain `*`. */
export function defineStateFile<Value, StoreScope extends Scope, Name extends string>(
  declaration: StateDeclaration<Value, StoreScope, Name>,
): StateStore<Value, StoreScope, Name> {
  const { name, scope, format, isDurable = true, mode } = declaration;
  const getGitDir = (repo: GitDirByScope[StoreScope]): string =>
    scope === "worktree"
      ? (repo as GitDirByScope["worktree"]).gitDir
      : (repo as GitDirByScope["repository"]).commonDir;

  const createFile = (gitDir: string, path: string, keys: string[]): StateFile<Value> => ({
    gitDir,
    path,
    keys,
    exists: () => existsSync(path),
    read() {
      try {
        return ignoreMissingFile(() => format.decode(readFileSync(path)));
      } catch (error) {
        if (error instanceof SyntaxError) return undefined;
        throw error;
      }
    },
    write(value) {
      mkdirSync(dirname(path), { recursive: true });
      const content = format.encode(value);
      if (isDurable) replaceFile(path, content, { mode });
      else writeFileSync(path, [content].flat().join(""), { mode });
    },
    remove: () => rmSync(path, { recursive: true, force: true }),
  });

  return {
    ...declaration,
    getFile(repo, ...keys: string[]) {
      let keyIndex = 0;
      const relativePath = name.replaceAll("*", () => keys[keyIndex++] ?? "");
      return createFile(getGitDir(repo), join(getGitDir(repo), relativePath), keys);
    },
    listFiles(repo, { includeTemporaryFiles } = {}) {
      const directory = join(getGitDir(repo), dirname(name));
      const source = basename(name).replaceAll(".", "\\.").replaceAll("*", "([^.]+)");
      const pattern = new RegExp(
        `^${source}${includeTemporaryFiles ? TEMPORARY_SUFFIX_SOURCE : ""}$`,
      );
      return listDirectoryNames(directory).flatMap((fileName) => {
        const keys = pattern.exec(fileName)?.slice(1);
        return keys ? createFile(getGitDir(repo), join(directory, fileName), keys) : [];
      });
    },
  };
}

/** In the common git directory. It exists from `init` until `uninstall`. */
export const HOOK_SCRIPTS_DIRECTORY = "gsd-hooks";

/** Returns the directory in `gitDir` that contains nearly all state files. */
export const getStateDirectory = (gitDir: string): string => join(gitDir, "gsd");

export const createDamagedStateError = (name: string): GsdError =>
  new GsdError({
    code: "damaged-state",
    message: `this worktree's ${name} is damaged`,
    hint: "run `git gsd doctor --fix` to move it aside",
  });
