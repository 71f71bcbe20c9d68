"""The Streamlit front end. It holds no statistics and no clinical rule."""
