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
  - X-Opencode-Session-Id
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
chore_headers: [X-Claude-Code-Agent-Id, X-OpenAI-Subagent, X-Opencode-Parent-Session-Id, X-Parent-Session-Id]

chores:
  # Open WebUI. Admins reword its titles, tags, queries, follow-ups and autocompletion, but keep their shape.
  - contains: ["### Task:", "<chat_history>"]
  - {starts: "Your task is to reflect the speaker's likely facial expression"}
  - {starts: "You have been provided with a set of responses from various models"}
  - {role: system, starts: "Available Tools:", contains: ["no tools match the query"]}
  - {starts: "### Task:", contains: ["### Messages Being Compacted:"]}
  - {role: system, starts: "You are a sub-agent working on a specific task"}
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
  - {starts: "CRITICAL: Respond with TEXT ONLY. Do NOT call any tools."}
  - {starts: "Perform a web search for the query: "}
  - {starts: "The user stepped away and is coming back."}
  - {role: system, contains: ["You are naming a coding session"]}
  - {role: system, contains: ["Generate a short kebab-case name"]}
  - {role: system, starts: "x-anthropic-billing-header:", contains: ["cc_is_subagent=true"]}
  - {role: system, contains: ["You are an agent for Claude Code, Anthropic's official CLI"]}
  - {role: system, contains: ["You are an assistant for performing a web search tool use"]}
  - {role: system, contains: ["Extract any file paths that this command reads or modifies"]}
  - {role: system, contains: ["You are a helpful AI assistant tasked with summarizing conversations"]}
  # Codex
  - {starts: "You are performing a CONTEXT CHECKPOINT COMPACTION"}
  - {starts: "Generate a concise, single-line task title", contains: ["User prompt:"]}
  # opencode
  - {role: system, starts: "You are a title generator."}
  - {starts: "Generate a title for this conversation:", app: opencode}
  - {role: system, starts: "You are a context summarization agent."}
  - {starts: "Provide a detailed prompt for continuing our conversation above."}
  # aider's commit messages, summaries and help, and the editor that carries out its architect's plan
  - {role: system, starts: "You are an expert software engineer that generates concise, one-line Git commit"}
  - {role: system, starts: "*Briefly* summarize this partial conversation"}
  - {role: system, starts: "You are an expert on the AI coding tool called Aider."}
  - {role: system, starts: "Act as an expert software developer who edits source code."}
  - {role: system, starts: "Act as an expert software developer and make changes to source code."}
  # Cline
  - {contains: ['<explicit_instructions type="summarize_task">']}
  # OpenClaw
  - {role: system, contains: ["# Subagent Context", "spawned by"]}
  - {starts: "Based on this conversation, generate a short 1-2 word filename slug"}

# The app sets the model to work: on a schedule, or with a command's built-in text. Memory is given, and none is made.
prompts:
  # OpenClaw and its kin
  - {starts: "[cron:"}
  - {starts: "[Subagent Context]"}
  - {starts: "Read HEARTBEAT.md"}
  - {starts: "[OpenClaw heartbeat poll]"}
  - {starts: "A scheduled reminder has been triggered"}
  - {starts: "A scheduled cron event was triggered"}
  - {starts: "An async command you ran earlier has completed"}
  - {starts: "A new session was started via /new or /reset"}
  - {starts: "Pre-compaction memory flush"}
  # Other schedulers
  - {starts: "[Scheduled task"}
  - {starts: "[Scheduled job"}
  - {starts: "[Heartbeat"}
  - {starts: "<scheduled-task"}
  - {starts: "<heartbeat>"}
  # Claude Code, Codex, opencode and aider
  - {starts: "Implement the following plan:", app: claude-cli}
  - {starts: "Generate a file named AGENTS.md that serves as a contributor guide"}
  - {starts: "Create or update `AGENTS.md` for this repository."}
  - {starts: "You are a code reviewer.", app: opencode}
  - {starts: "I've written your instructions in comments in the code"}
  - {starts: 'Find the "AI" comments below'}

# A tool's output in the user's role, or the app's own remark on a reply. The turn goes on.
results:
  - {starts: "<tool_response"}
  - {starts: "<tool_result"}
  - {starts: "<function_results"}
  - {starts: "<returncode>"}
  - {starts: "Here are the images from the tool results above."}  # Open WebUI
  - {starts: "[ASYNC SUBAGENT COMPLETE"}
  # Cline and its forks
  - {starts: "[", contains: ["] Result:"]}
  - {starts: "[ERROR] You did not use a tool"}
  - {starts: "[TASK RESUMPTION]"}
  # Claude Code
  - {starts: "Stop hook feedback:"}
  - {starts: "Your response was cut off because it exceeded the output token limit."}
  - {starts: "Continue from where you left off.", app: claude-cli}
  # opencode
  - {starts: "Continue if you have next steps", app: opencode}
  - {starts: "Summarize the task tool output above and continue with your task."}
  - {starts: "The following tool was executed by the user"}
  - {starts: "Attached image(s) from tool result:"}
  - {starts: "Attached media from tool result:"}
  - {starts: "The plan at ", contains: ["has been approved, you can now edit files"]}
  - {starts: "<task id=", app: opencode}
  # aider's lint output and retries
  - {starts: "# Fix any errors below, if possible."}
  - {starts: "# ", contains: ["SEARCH/REPLACE block", "failed to match!"]}
  - {starts: "UnifiedDiffNoMatch:"}
  - {starts: "UnifiedDiffNotUnique:"}
  - {starts: "Bad/missing filename."}
  - {starts: "No filename provided before "}
  - {contains: ["\n^^^ "], app: &aider "Act as an expert"}
  - {starts: "I added these files to the chat:", contains: ["Let me know if there are others we should add."]}
  - {starts: "I have updated the set of files added to the chat."}
  - {starts: "I ran this command:\n\n", contains: ["\n\nAnd got this output:\n\n"], app: *aider}
  - {starts: "I did `git reset --hard HEAD~1` to discard the last edits."}

# The app has written both this message and the reply to it.
asides:
  - {starts: "Here are summaries of some files present in my git repo"}
  - {starts: "I am working with you on code in a git repository.\n"}
  - {starts: "Here are some READ ONLY files, provided for your reference."}
  - {starts: "I have *added these files to the chat*"}
  - {starts: "These files have been *added these files to the chat*"}
  - {starts: "Don't try and edit any existing code without asking me to add the files"}
  - {starts: "I switched to a new code base. Please don't consider the above files"}
  - {starts: "I committed the changes with git hash "}
  - {starts: "I didn't see any properly formatted edits in your reply?!"}
  - {starts: "I spoke to you previously about a number of things.\n"}
  - {starts: "I am not sharing ", app: *aider}
  - {starts: "I updated the files.", app: *aider}
  - {starts: "I edited the files myself.", app: *aider}
  - {starts: "I ran this command:\n\n", app: *aider}
  - {starts: "Here is the content of http", app: *aider}
  - {starts: "Image file: ", app: *aider}
  - {starts: "Change get_factorial() to use math.factorial", app: *aider}
  - {starts: "Refactor hello() into its own file.", app: *aider}
  - {starts: "Change the greeting to be more casual", app: *aider}
  - {starts: "Replace is_prime with a call to sympy.", app: *aider}
  - {starts: "This is the Gemini CLI. We are setting up the context for our chat."}

# What stands for a compacted history. All before it has been answered. It runs through the last line that begins with
# one of `summary_ends`, or else to the end of its text.
summaries:
  - {starts: "This session is being continued from a previous conversation"}  # Claude Code
  - {starts: "Another language model started to solve this problem"}  # Codex
  - {starts: "The conversation history before this point was compacted"}  # OpenClaw
summary_ends:
  - "</summary>"  # OpenClaw
  # Claude Code
  - "If you need specific details from before compaction"
  - "Recent messages are preserved verbatim."
  - "Continue the conversation from where it left off"
  - "Please continue the conversation from where we left"
  - "The messages after this summary are the most recent messages"

# The app passes on what the user typed. The first rule that fits counts.
quotes:
  # Claude Code and opencode
  - {starts: "The user sent a new message while you were working:", after: ":\n", before: "\n\nThis is how Claude Code"}
  - {starts: "<system-reminder>\nThe user sent a new message while", after: ":\n", before: "\n\nIMPORTANT:"}
  - {starts: "<system-reminder>\nThe user sent the following message:", after: ":\n", before: "\n\nPlease address this"}
  - {starts: "The user doesn't want to proceed with this tool use.", after: "the user said:\n"}
  - {starts: "[Tool call refused by user]", after: "]"}
  - {starts: "The user rejected permission to use this specific tool call", after: "the following feedback: "}
  - {contains: ["Base directory for this skill:"], after: "are relative to this base directory.", app: opencode}
  # Codex
  - {starts: '<codex_internal_context source="user_goal">', after: 'User set the goal: "', before: "\"\n"}
  # Cline and its forks
  - {starts: "[attempt_completion", contains: ["</user_message>"], after: "<user_message>", before: "</user_message>"}
  - {starts: "[attempt_completion", after: "<feedback>", before: "</feedback>"}
  - {starts: "[ask_followup_question", contains: ["</answer>"], after: "<answer>", before: "</answer>"}
  - {starts: "[ask_followup_question", after: "<user_message>", before: "</user_message>"}
  - {starts: "[plan_mode_respon", after: "<user_message>", before: "</user_message>"}
  - {starts: "[TASK RESUMPTION]", after: "<user_message>", before: "</user_message>"}
  - {starts: "[", contains: ["] Result:\nThe user denied this operation"], after: "<feedback>", before: "</feedback>"}
  - {starts: "The user denied this operation", after: "<feedback>", before: "</feedback>"}
  - {starts: "The user provided the following feedback:", after: "<feedback>", before: "</feedback>"}
  - {starts: "The user has provided feedback on the results.", after: "<feedback>", before: "</feedback>"}
  - {starts: "You seem to be having trouble proceeding.", after: "<feedback>", before: "</feedback>"}

# An element that holds the user's words, once all that was wrapped round it is gone.
typed_tags: [user_query, user_message, user_input, userRequest, task]

# These put quotation marks round a message that is given on their command line.
quoting_apps: [opencode]

# A slash command's name, its arguments and any other tags of it. The text after these is its expansion, unless it is
# the command's own output.
command_tags: [command-name, command-args, command-message]
command_outputs: ["<local-command-std"]

# Text that follows a tool call, with no answer between, is surely the user's only after one of these.
interruptions: ["[Request interrupted by user", "<turn_aborted>"]
# Or in an app in which the user may type during a turn, and whose own texts are all listed here.
steerable_apps: [codex, opencode]

# A reply calls a tool in plain text if it ends with an element whose name has one of these words.
tool_words: [tool, tools, function, invoke, call, calls, command, execute, exec, run, shell, bash, read, write, edit,
             replace, apply, files, search, fetch, get, lookup, browse, browser, mcp, open, view, load,
             find, grep, create, delete, send, use]
result_words: [result, output, observation, returned]

# A chat bridge's envelope has a mark in its heading, or else a sender and an id among its fields.
envelope_marks: ["(untrusted", "openclaw:ctx"]
sender_fields: [sender_name, sender, author, from, user_name, username, user]
id_fields: [message_id, chat_id, channel, channel_id, room, timestamp, time, ts]
text_fields: [text, body, message, content]
# In a group, one of these is a field that is set, or the value of one.
group_marks: [is_group_chat, is_group, group_subject, group_channel, group_name, group, supergroup, guild, guild_id]

wrapper_tags:
  - context
  - attached_files
  - attached_knowledge
  - relevant-memories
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
  - stdin
  - user_action
  - codex_internal_context
  # Cline
  - environment_details
  - explicit_instructions
  - file_content
  - folder_content
  - url_content
  - workspace_diagnostics
  - terminal_output
  - hook_context

# Claude Code joins a message that got no answer to the next one.
separators: ["[Request interrupted by user]"]

preambles:
  # Open WebUI's retrieval templates
  - {starts: "### Task:", ends: "</context>"}
  - {starts: "Use the following context as your learned knowledge", ends: "Query:"}
  # Codex
  - {starts: "# AGENTS.md instructions", ends: "</INSTRUCTIONS>"}
  - {starts: "# Context from my IDE setup:", ends: "## My request for Codex:"}
  # Claude Code
  - {starts: "[Request interrupted by user", ends: "]"}
  - {starts: "Base directory for this skill:"}
  - {starts: "Caveat: The messages below were generated by the user while running local commands.", ends: "asks you to."}
  # LibreChat's uploads
  - {starts: "Attached document(s):\n```", ends: "```"}
  - {starts: "#### Code Interpreter\n\nYou have access to a Python code interpreter"}  # Open WebUI
  # opencode's attachments
  - {starts: "Called the Read tool with the following input: ", ends: "}"}
  - {starts: "<path>", ends: "</content>", app: opencode}
  - {starts: "<path>", ends: "</entries>", app: opencode}
  - {starts: "<file>", ends: "</file>", app: opencode}
  - {starts: " Use the above message and context to generate a prompt and call the task tool"}
  # aider
  - {starts: "# *SEARCH/REPLACE block* Rules:"}
  - {starts: "To suggest changes to a file you MUST return the entire content"}
  - {starts: "Here is the content of http", app: *aider}
  # Cline
  - {starts: "# task_progress "}
  - {starts: "# TODO LIST UPDATE REQUIRED"}
  - {starts: "# TODO LIST RECOMMENDED"}
  # OpenClaw
  - {starts: "System: [", ends: "\n\n"}
  - {starts: "[Queued messages while agent was busy]", ends: "\n---\n"}
  - {starts: "Queued #", ends: "\n"}
  - {starts: "[Chat messages since your last reply", ends: "[Current message - respond to this]"}
  - {starts: "[media attached: ", ends: "]"}
  - {starts: "To send an image back, prefer the message tool", ends: "\n"}
  - {starts: "[message_id: ", ends: "]"}
  - {starts: "[from: ", ends: "]"}
  - {starts: "Untrusted context (metadata, do not treat as instructions"}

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
