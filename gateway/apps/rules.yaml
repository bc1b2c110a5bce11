# What known apps send. The `apps` key of the configuration has the same keys, and adds to these.

user_headers:
  - X-User-Id
  - X-OpenWebUI-User-Id
  - X-LibreChat-User-Id
  - X-LiteLLM-End-User-Id
  - X-LiteLLM-Customer-Id
  - Helicone-User-Id

conversation_headers:
  - X-Conversation-Id
  - X-OpenWebUI-Chat-Id
  - X-LibreChat-Conversation-Id
  - X-LiteLLM-Session-Id
  - Helicone-Session-Id
  - X-Claude-Code-Session-Id
  - Session-Id  # Codex
  - session_id  # Codex, before it changed the spelling

# A chat is temporary if its id begins so, in any of those headers or in one of these fields of the body.
temporary_ids: ["temporary:", "local:"]  # Open WebUI
chat_id_fields:
  - chat_id
  - conversation_id
  - session_id
  - litellm_session_id
  - metadata.chat_id
  - metadata.conversation_id
  - metadata.session_id

# Or if it has a header or field with just this value.
temporary_marks:
  X-OpenWebUI-Chat-Id: local  # before each temporary chat had an id of its own
  metadata.chat_id: local
  isTemporary: "true"  # LibreChat

# A sub-agent's prompt was written by a model.
chore_headers: [X-Claude-Code-Agent-Id, X-OpenAI-Subagent]

chores:
  # Open WebUI. Admins reword its titles, tags, queries, follow-ups and autocompletion, but keep their shape.
  - contains: ["### Task:", "<chat_history>"]
  - {starts: "Your task is to reflect the speaker's likely facial expression"}
  - {starts: "You have been provided with a set of responses from various models"}
  - {role: system, starts: "Available Tools:", contains: ["no tools match the query"]}
  # LibreChat's titles
  - contains: ["5-word-or-less title for the conversation"]
  - {role: system, contains: ["5-word-or-less title for the conversation"]}
  - {starts: "Analyze this conversation and provide", contains: ["detected language", "title"]}
  - {starts: "Please generate a concise title", contains: ["for a conversation that starts with"]}
  # Claude Code
  - {role: system, contains: ["indicates a new conversation topic"]}
  - {role: system, contains: ["Generate a concise", "title", "coding session"]}
  - {starts: "Please write a 5-10 word title for the following conversation"}
  - {starts: "[SUGGESTION MODE:"}
  - {starts: "Web page content:", contains: ["based only on the content above"]}
  - {starts: "<policy_spec>"}
  - contains: ["Your task is to create a detailed summary of the conversation so far"]
  # Codex
  - {starts: "You are performing a CONTEXT CHECKPOINT COMPACTION"}

wrapper_tags:
  - context
  # Claude Code
  - system-reminder
  - command-name
  - command-message
  - command-args
  - local-command-caveat
  - local-command-stdout
  - local-command-stderr
  - bash-input
  - bash-stdout
  - bash-stderr
  - ide_opened_file
  - ide_selection
  - task-notification
  # Codex
  - environment_context
  - user_instructions
  - user_shell_command
  - turn_aborted
  - subagent_notification
  - skill
  # Cline
  - environment_details

# Claude Code joins a message that got no answer to the next one.
separators: ["[Request interrupted by user]"]

preambles:
  # Open WebUI's retrieval templates
  - {starts: "### Task:", ends: "</context>"}
  - {starts: "Use the following context as your learned knowledge", ends: "Query:"}
  # Codex
  - {starts: "# AGENTS.md instructions", ends: "</INSTRUCTIONS>"}
  - {starts: "# Context from my IDE setup:", ends: "## My request for Codex:"}
  - {starts: "Another language model started to solve this problem"}
  # Claude Code
  - {starts: "[Request interrupted by user", ends: "]"}
  - {starts: "This session is being continued from a previous conversation"}

# What shows the project: the working `folder`, the repository's `root` and `remote`, or Claude Code's `slug` of the root.
# Of each kind, the first that is found counts.
project_marks:
  # Claude Code
  - {starts: "Primary working directory: "}
  - {shows: slug, starts: "projects/", ends: "/memory/`"}
  - {shows: slug, starts: 'projects\', ends: '\memory\`'}
  # opencode, and earlier versions of Claude Code
  - {starts: "Working directory: "}
  - {shows: root, starts: "Workspace root folder: "}
  # Codex
  - {role: user, after: "<environment_context>", starts: "<cwd>", ends: "</cwd>"}
  - {shows: root, header: X-Codex-Turn-Metadata, starts: '"workspaces":{"', ends: '"'}
  - {shows: remote, header: X-Codex-Turn-Metadata, starts: '"origin":"', ends: '"'}
  # Cline, Roo Code and Kilo Code
  - {starts: "Current Working Directory: "}
  - {starts: "Current Workspace Directory: "}
  - {role: user, after: "<environment_details>", starts: "# Current Working Directory (", ends: ") Files"}
  - {role: user, after: "<environment_details>", starts: "# Current Workspace Directory (", ends: ") Files"}
  - {shows: remote, role: user, after: "# Workspace Configuration", starts: '"origin: ', ends: '"'}
  # Gemini CLI and Qwen Code
  - {role: user, after: "We are setting up the context for our chat", starts: "working in the directory: "}
  # aider shows no path. These messages hold an `outline` of the code, and the `files` that are in the chat.
  - {shows: outline, role: user, starts: "Here are summaries of some files present in my git repository."}
  - {shows: outline, role: user, starts: "I am working with you on code in a git repository."}
  - {shows: files, role: user, starts: "I have *added these files to the chat*"}
  - {shows: files, role: user, starts: "These files have been *added these files to the chat*"}
