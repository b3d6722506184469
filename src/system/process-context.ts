/** The working directory and environment of a child process. */
export interface ProcessContext {
  cwd: string;
  env: NodeJS.ProcessEnv;
}
