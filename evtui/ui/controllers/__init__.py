"""What each action does to the session, and which dialogs it opens."""
