export const LAYOUT = {
  tab: "Layout",
  question: "Where should the filters go?",
  options: [
    { label: "Sidebar", description: "Always in view", preview: "┌──┬────┐\n└──┴────┘" },
    { label: "Top bar", recommended: true },
  ],
};
export const EXTRAS = {
  tab: "Extras",
  question: "Which extras?",
  multiSelect: true,
  options: ["Dark mode", "Export", "Sync"],
};
export const NAME = { tab: "Name", question: "What is it called?" };
