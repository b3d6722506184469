import type { ZodMiniType } from "zod/mini";
import type { FileContent } from "./replace-file.ts";

export interface StateFormat<Value> {
  encode(value: Value): FileContent;
  /** Throws a `SyntaxError` whose message describes the damage. `doctor` prints it. */
  decode(bytes: Buffer): Value;
  /** If true, any content is valid, and the path may be a directory. */
  isOpaque?: true;
}

const UNEXPECTED_FORMAT_MESSAGE = "it has an unexpected format";

/** For a marker, a lock, a directory, or a file that another program reads or writes. */
export const OPAQUE_FORMAT: StateFormat<string> = {
  encode: (text) => text,
  decode: (bytes) => bytes.toString(),
  isOpaque: true,
};

/** Text that matches `pattern`, apart from surrounding whitespace. */
export const createTextFormat = (pattern: RegExp): StateFormat<string> => ({
  encode: (text) => `${text}\n`,
  decode(bytes) {
    assertNotEmpty(bytes);
    const text = bytes.toString().trim();
    if (!pattern.test(text)) throw new SyntaxError(UNEXPECTED_FORMAT_MESSAGE);
    return text;
  },
});

/**
 * One JSON value. `createSchema` runs only when a file is read, to keep it out of start-up time. It
 * only validates: the parsed value is returned as it is, with any keys of other versions.
 */
export const createJsonFormat = <Value>(
  createSchema: () => ZodMiniType<Value, Value>,
): StateFormat<Value> => ({
  encode: (value) => JSON.stringify(value),
  decode(bytes) {
    assertNotEmpty(bytes);
    return parseJson(bytes.toString(), createSchema());
  },
});

export interface PackedValue<Header> {
  header: Header;
  chunks: (string | Buffer)[];
}

/**
 * A header on one line of JSON, followed by raw chunks, because escaping them would be slow.
 * `listChunkSizes` returns their sizes in bytes.
 */
export const createPackedFormat = <Header>(
  createHeaderSchema: () => ZodMiniType<Header, Header>,
  listChunkSizes: (header: Header) => number[],
): StateFormat<PackedValue<Header>> => ({
  encode: ({ header, chunks }) => [`${JSON.stringify(header)}\n`, ...chunks],
  decode(bytes) {
    assertNotEmpty(bytes);
    let offset = bytes.indexOf("\n") + 1;
    const header = parseJson(bytes.toString("utf8", 0, offset), createHeaderSchema());
    const chunks = listChunkSizes(header).map((size) => bytes.subarray(offset, (offset += size)));
    if (bytes.length < offset)
      throw new SyntaxError(`it is truncated to ${bytes.length} of ${offset} bytes`);
    return { header, chunks };
  },
});

function assertNotEmpty(bytes: Buffer): void {
  if (bytes.length === 0) throw new SyntaxError("it is empty");
}

function parseJson<Value>(json: string, schema: ZodMiniType<Value, Value>): Value {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    throw new SyntaxError("it is not valid JSON");
  }
  const path = schema.safeParse(value).error?.issues[0]?.path;
  if (!path) return value as Value;
  throw new SyntaxError(
    typeof path[0] === "string"
      ? `'${path.join(".")}' is missing or invalid`
      : UNEXPECTED_FORMAT_MESSAGE,
  );
}
