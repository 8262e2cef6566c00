package replay;

import com.espertech.esper.common.client.EventBean;
import com.espertech.esper.common.client.EventType;
import com.espertech.esper.common.client.FragmentEventType;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** A line in pcpn's format, such as {"@time":300000,"@type":"CO","value":1.5}. */
record EventLine(long time, String type, JsonObject fields) {
    private static final Gson JSON = new GsonBuilder().serializeNulls().disableHtmlEscaping().create();

    /** The type is null if the line names none. */
    static EventLine parse(String text) {
        JsonObject fields = JsonParser.parseString(text).getAsJsonObject();
        JsonPrimitive time = fields.getAsJsonPrimitive("@time");
        if (time == null) {
            throw new IllegalArgumentException("the line has no \"@time\"");
        }
        return new EventLine(
                time.isNumber() ? time.getAsLong() : OffsetDateTime.parse(time.getAsString()).toInstant().toEpochMilli(),
                fields.has("@type") ? fields.get("@type").getAsString() : null,
                fields);
    }

    boolean onlyMovesTheClock() {
        return fields.size() == 1;
    }

    /** The fields that the type declares, each in its Java class, as Esper requires. */
    Map<String, Object> values(EventType declared) {
        return values(fields, declared);
    }

    private static Map<String, Object> values(JsonObject object, EventType declared) {
        var values = new HashMap<String, Object>();
        for (var property : declared.getPropertyDescriptors()) {
            String name = property.getPropertyName();
            JsonElement value = object.get(name);
            if (value == null || value.isJsonNull()) {
                continue;
            }
            FragmentEventType nested = property.isFragment() ? declared.getFragmentType(name) : null;
            values.put(name, nested == null
                    ? convert(value, property.getPropertyType())
                    : values(value.getAsJsonObject(), nested.getFragmentType()));
        }
        return values;
    }

    private static Object convert(JsonElement value, Class<?> to) {
        if (to == Double.class) {
            return value.getAsDouble();
        }
        return to == Float.class ? (Object) value.getAsFloat() : JSON.fromJson(value, to);
    }

    static String format(long time, String name, EventBean event) {
        var line = new LinkedHashMap<String, Object>();
        line.put("@time", time);
        line.put("@type", name);
        line.putAll(fieldsOf(event));
        return JSON.toJson(line);
    }

    private static Map<String, Object> fieldsOf(EventBean event) {
        var fields = new LinkedHashMap<String, Object>();
        for (var property : event.getEventType().getPropertyDescriptors()) {
            String name = property.getPropertyName();
            Object nested = property.isFragment() && event.get(name) != null ? event.getFragment(name) : null;
            fields.put(name, nested instanceof EventBean bean ? fieldsOf(bean) : plain(event.get(name)));
        }
        return fields;
    }

    /** JSON has no infinity or NaN, so they are strings. */
    private static Object plain(Object value) {
        return value instanceof Number number && !Double.isFinite(number.doubleValue()) ? value.toString() : value;
    }
}
