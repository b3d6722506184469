import { expect } from "chai";
import * as fc from "fast-check";
import { formatEntry } from "../src/ledger/format-entry.ts";
import {
  areVersionsOfSameEntry,
  normalizeEntry,
  mergeEntryVersions,
} from "../src/ledger/merge/entries.ts";
import { parseEntry } from "../src/ledger/parse-entry.ts";
import { getCaptureState } from "../src/model/capture.ts";
import { appendEvents } from "../src/model/entry.ts";
import { CLASSIFICATIONS, IMPORT_CLONE_ID } from "../src/model/constants.ts";
import { assertProperty, syntaxTextArbitrary } from "./support/properties.ts";

const ORIGINAL = {
  id: "CAP-0000000a",
  type: "capture",
  text: "a thought",
  captured: "2025-01-15T10:30:00.000Z",
  clone: "a".repeat(16),
  author: "Ada",
  history: [],
};

const createConfirmedEvent = (classification, rationale = "") => ({
  type: "confirmed",
  classification,
  rationale,
  resolution: "decided",
  slice: "M001/S01",
  by: "person",
});
const createActor = (digit, time) => ({
  clone: digit.repeat(16),
  author: digit,
  at: time.toISOString(),
});

const eventArbitrary = fc.oneof(
  {
    arbitrary: fc
      .tuple(fc.constantFrom(...CLASSIFICATIONS), syntaxTextArbitrary)
      .map((args) => createConfirmedEvent(...args)),
    weight: 6,
  },
  fc.constantFrom({ type: "reopened" }, { type: "accepted" }, { type: "redacted" }),
);
const timeArbitrary = fc.date({ min: new Date(0), max: new Date("2100"), noInvalidDate: true });

/**
 * Returns an arbitrary version of the entry in the clone `digit`, which may be an imported copy.
 */
const createVersionArbitrary = (digit) =>
  fc
    .tuple(fc.boolean(), timeArbitrary, fc.array(eventArbitrary, { maxLength: 3 }))
    .map(([isCopy, time, events]) => {
      const baseEntry = isCopy
        ? { ...ORIGINAL, clone: IMPORT_CLONE_ID, author: "import" }
        : ORIGINAL;
      return normalizeEntry(appendEvents(baseEntry, createActor(digit, time), ...events));
    });

describe("merging versions of an entry", () => {
  it("is commutative, associative and idempotent", async () => {
    await assertProperty(
      createVersionArbitrary("a"),
      createVersionArbitrary("b"),
      createVersionArbitrary("c"),
      (a, b, c) => {
        const mergedEntry = mergeEntryVersions(mergeEntryVersions(a, b), c);
        const alternativeMerges = [
          mergeEntryVersions(a, mergeEntryVersions(c, b)),
          mergeEntryVersions(mergeEntryVersions(c, a), mergeEntryVersions(b, a)),
          mergeEntryVersions(mergedEntry, b),
        ];

        expect(areVersionsOfSameEntry(a, b) && areVersionsOfSameEntry(mergedEntry, c)).to.equal(
          true,
        );
        for (const alternative of alternativeMerges)
          expect(formatEntry(alternative)).to.equal(formatEntry(mergedEntry));
        expect(formatEntry(parseEntry(mergedEntry.id, formatEntry(mergedEntry)))).to.equal(
          formatEntry(mergedEntry),
        );
      },
    );
  });

  it("prefers inject to note when a capture was triaged both ways, whatever the timestamps", async () => {
    await assertProperty(
      timeArbitrary,
      timeArbitrary,
      fc.constantFrom("a", "c"),
      (injectTime, noteTime, digit) => {
        const noteVersion = appendEvents(
          ORIGINAL,
          createActor("b", noteTime),
          createConfirmedEvent("note"),
        );
        const injectVersion = appendEvents(
          ORIGINAL,
          createActor(digit, injectTime),
          createConfirmedEvent("inject"),
        );

        expect(
          getCaptureState(mergeEntryVersions(noteVersion, injectVersion)).classification,
        ).to.equal("inject");
      },
    );
  });
});
