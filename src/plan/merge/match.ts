import { getIdKey, type MergeFormat } from "./formats.ts";
import { getComparableText, type MergeBlock } from "./outline.ts";
import type { Versions } from "./three-way.ts";

/** One item's block in each version that contains it. */
export type BlockMatch = Partial<Versions<MergeBlock>>;

type BlockKeyFunction = (block: MergeBlock) => string;

/**
 * Matches the blocks of the three versions. Content takes precedence over id, because a rebase can
 * replay the completion of `T04` after an earlier commit of the same branch has renumbered that
 * task to `T05`.
 */
export function matchBlocks(
  format: MergeFormat,
  { base, ours, theirs }: Versions<MergeBlock[]>,
): BlockMatch[] {
  const getContentKey: BlockKeyFunction = (block) =>
    `${block.origins.join()} ${getComparableText(format, block)}`;
  const getContentKeyWithoutIds: BlockKeyFunction = (block) =>
    format.idPattern ? getContentKey(block).replace(format.idPattern, "") : getContentKey(block);
  const getNameKey: BlockKeyFunction = ({ origins, title }) => origins.join() || title;
  const contentKeyFunctions = [getContentKey, getContentKeyWithoutIds, getNameKey].flatMap(
    (getKey) => [(block: MergeBlock) => `${getIdKey(block.id)} ${getKey(block)}`, getKey],
  );
  const allKeyFunctions = [...contentKeyFunctions, ({ id }: MergeBlock) => getIdKey(id)];
  const [ourPairs, theirPairs] = [
    pairBlocks(base, ours, allKeyFunctions),
    pairBlocks(base, theirs, allKeyFunctions),
  ];
  const [ourAdditions, theirAdditions] = [
    filterUnpaired(ours, ourPairs),
    filterUnpaired(theirs, theirPairs),
  ];
  const additionPairs = pairBlocks(ourAdditions, theirAdditions, contentKeyFunctions);
  return [
    ...base.map((block) => ({
      base: block,
      ours: ourPairs.get(block),
      theirs: theirPairs.get(block),
    })),
    ...ourAdditions.map((block) => ({ ours: block, theirs: additionPairs.get(block) })),
    ...filterUnpaired(theirAdditions, additionPairs).map((block) => ({ theirs: block })),
  ];
}

/**
 * Pairs each `left` block with a `right` block, using the first of `keyFunctions` that returns
 * equal keys.
 */
function pairBlocks(
  left: MergeBlock[],
  right: MergeBlock[],
  keyFunctions: BlockKeyFunction[],
): Map<MergeBlock, MergeBlock> {
  const pairs = new Map<MergeBlock, MergeBlock>();
  for (const getKey of keyFunctions) {
    const candidatesByKey = Map.groupBy(filterUnpaired(right, pairs).reverse(), getKey);
    for (const block of left) {
      const matchingBlock = pairs.has(block)
        ? undefined
        : candidatesByKey.get(getKey(block))?.pop();
      if (matchingBlock) pairs.set(block, matchingBlock);
    }
  }
  return pairs;
}

/** Returns the `blocks` that are not values of `pairs`. */
function filterUnpaired(blocks: MergeBlock[], pairs: Map<MergeBlock, MergeBlock>): MergeBlock[] {
  const pairedBlocks = new Set(pairs.values());
  return blocks.filter((block) => !pairedBlocks.has(block));
}
