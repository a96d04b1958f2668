export const LAYOUT = {
  question: "Where should the filters go?",
  tab: "layout",
  reason: "The list is long",
  options: [{ label: "Sidebar", description: "Always in view", recommended: true }, { label: "Top bar" }],
};
export const EXTRAS = { question: "Which extras?", tab: "extras", multiSelect: true, options: ["Dark mode", "Search"] };
export const NAME = { question: "What is it called?", tab: "name" };
