// Holds the scripts to the browsers in package.json.
import compat from "eslint-plugin-compat";
import language from "eslint-plugin-es-x";

export default [
  compat.configs["flat/recommended"],
  language.configs["flat/restrict-to-es2022"],
  {
    languageOptions: { ecmaVersion: 2022, sourceType: "script" },
    // Without types, a method such as toSorted is known by its name alone.
    settings: { "es-x": { aggressive: true } },
    rules: {
      // Otherwise, Safari 16 loses the functions that are declared in a block.
      strict: ["error", "global"],
      // Within ES2022, but not in Safari until 16.4.
      "es-x/no-class-static-block": "error",
      // Arrays have always had methods of the same names as the iterators' new ones.
      ...Object.fromEntries(
        ["every", "filter", "find", "flatmap", "foreach", "map", "reduce", "some"].map((method) => [
          `es-x/no-iterator-prototype-${method}`,
          ["error", { aggressive: false }],
        ]),
      ),
    },
  },
];
