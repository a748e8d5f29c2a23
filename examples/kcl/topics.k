import helpers as h

_params = option("params")
_xr = _params.oxr
_observed = _params.ocds or {}
_topics = _xr.spec.topics

assert len([t for t in _topics if t.startswith("_")]) == 0, "a topic that starts with _ is reserved"

_settings = [{
    apiVersion = "v1"
    kind = "ConfigMap"
    metadata.annotations = {"krm.kcl.dev/composition-resource-name" = h.content_key("topic", t)}
    data.topic = t
} for t in _topics]

_status = {
    apiVersion = _xr.apiVersion
    kind = _xr.kind
    status.created = len([t for t in _topics if h.content_key("topic", t) in _observed])
}

items = _settings + [_status]
