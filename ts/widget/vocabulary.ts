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
const KIND_COLOURS: Record<string, string> = {
  "NUM-NUM": "#3d8bdb",
  "CAT-NUM": "#1fa588",
  "CAT-CAT": "#a970d6",
  "CAT-TEXT": "#d86fae",
  "CAT-NUM-NUM": "#b79a1c",
  "DATE-DATE": "#2fb3cf",
  LOOKUP: "#e0623d",
  FORMULA: "#d6455d",
  TIME: "#76a530",
  SIMILAR: "#7d86c9",
};

export const kindColour = (kind: string): string => KIND_COLOURS[kind] ?? "#8b8b8b";
