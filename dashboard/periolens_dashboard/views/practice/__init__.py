"""The Practice page: an endless supply of cases, or a lecturer's set."""

import streamlit as st

from periolens.teaching.links import PARAMETER
from periolens_dashboard.views.practice import endless, sitting


def show() -> None:
    if (open_set := sitting.current()) is not None:
        sitting.show(open_set)
    elif st.query_params.get(PARAMETER):
        # The link was refused, and other cases must not pass for the lecturer's.
        st.button("Practise on other cases", on_click=st.query_params.clear)
    else:
        endless.show()
