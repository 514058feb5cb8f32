/* Naming the JSON that XGI wrote before HIF, and that of hypergraphx. */
#include "io/hif.h"
#include "io/text/json.h"

void hsbmi_hif_name_relative(const hsbmi_source *source)
{
    static const char XGI[] = "XGI's older JSON; convert it with "
                              "xgi.write_hif(xgi.from_hypergraph_dict(json.load(open(IN))), OUT)";
    static const char HYPERGRAPHX[] =
        "JSON from hypergraphx; load it there, and write each of get_edges() on a line";
    hsbmi_json walk = {.source = source, .at = source->begin};
    const char *relative = NULL;
    bool is_array = *hsbmi_json_peek(&walk) == '[';
    if (is_array) {
        hsbmi_json_open(&walk, '[', "");
        /* Early versions wrap each record in a string. */
        relative = memcmp(hsbmi_json_peek(&walk), "\"{", 2) == 0 ? HYPERGRAPHX : NULL;
    }
    char message[HSBMI_MESSAGE_SIZE];
    memcpy(message, source->context->message, sizeof message);
    hsbmi_json_open(&walk, '{', "");
    for (hsbmi_json_value key; relative != XGI && hsbmi_json_next_member(&walk, &key);
         hsbmi_json_take(&walk)) {
        if (hsbmi_json_is(key, "hypergraph-data") || hsbmi_json_is(key, "edge-dict")) {
            relative = XGI;
        } else if (hsbmi_json_is(key, "type") || hsbmi_json_is(key, "hypergraph_type")) {
            relative = HYPERGRAPHX;
        }
    }
    hsbmi_json_close(&walk);
    hsbmi_set_message(source->context, "%s%s%s", message, relative ? ". This looks like " : "",
                      relative ? relative : "");
}
