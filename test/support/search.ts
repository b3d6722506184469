/** Returns the content of every object in the repository, reachable or not. */
export const readAllObjects = (repo) => repo.git("cat-file", "--batch-all-objects", "--batch");

/** Returns the files at or below `path` that contain `text`. */
export const findFilesContaining = (repo, text, path) =>
  repo.runProgram("grep", ["-rlF", "-e", text, path]).stdout.split("\n").filter(Boolean);
