//! HotSpot's deviations in loading, resolution, selection and initialization.

deviations! {
    LINK_FAILURE_FORGOTTEN "link-failure-forgotten" "5.4.1" [8]
        "A class that failed verification is verified afresh on the next attempt.";
}
