/** How datatypes and kinds of association look, wherever they appear. */

export const TYPES: Record<string, { glyph: string; meaning: string }> = {
  NUMERIC: { glyph: "123", meaning: "whole numbers" },
  FLOAT: { glyph: "1.5", meaning: "decimals" },
  CAT_NUM: { glyph: "#", meaning: "numeric codes" },
  CAT_TEXT: { glyph: "A|B", meaning: "labels" },
  TEXT: { glyph: "abc", meaning: "free text" },
  DATE: { glyph: "d/m", meaning: "dates" },
  EMPTY: { glyph: "∅", meaning: "no values" },
};

// Mid tones, which show on light and dark backgrounds alike.
export const KINDS: Record<string, { colour: string; meaning: string }> = {
  "NUM-NUM": { colour: "#3d8bdb", meaning: "one number follows another" },
  "CAT-NUM": { colour: "#1fa588", meaning: "a number differs between groups" },
  "CAT-CAT": { colour: "#a970d6", meaning: "labels that go together" },
  "CAT-TEXT": { colour: "#d86fae", meaning: "a group's usual text" },
  "CAT-NUM-NUM": { colour: "#b79a1c", meaning: "a slope for each group" },
  "DATE-DATE": { colour: "#2fb3cf", meaning: "one date follows another" },
  LOOKUP: { colour: "#e0623d", meaning: "one column fixes another" },
  FORMULA: { colour: "#d6455d", meaning: "an exact formula" },
  TIME: { colour: "#76a530", meaning: "the readings before and after" },
  SIMILAR: { colour: "#7d86c9", meaning: "the most similar rows" },
  "NOT-APPLICABLE": { colour: "#8b8b8b", meaning: "rows in which a column does not apply" },
};
