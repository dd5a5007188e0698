//! Model files from the Hugging Face hub, through its shared cache.
