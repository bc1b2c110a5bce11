"""What memory costs and what it is worth: counting chats, pricing them, and comparing the groups of a roll-out."""
