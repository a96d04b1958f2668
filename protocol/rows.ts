/** The rows that every question has. An option may not pass for one. */
export const CUSTOM_LABEL = "Type something.";
export const CHAT_LABEL = "Chat about this";
