import java.util.Map;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** Imitates the limits of managed services, for the topics that are named after them. */
public class Managed implements CreateTopicPolicy {
    public void validate(RequestMetadata request) {
        String topic = request.topic();
        Map<String, String> configs = request.configs();
        boolean confluent = topic.startsWith("confluent."), msk = topic.startsWith("msk.");
        if ((confluent || msk) && number(configs, "max.message.bytes", 0) > 8 << 20)
            throw new PolicyViolationException("max.message.bytes is too high");
        if (confluent && number(configs, "segment.bytes", 1 << 30) < 50 << 20)
            throw new PolicyViolationException("segment.bytes is too low");
        if (msk && configs.containsKey("segment.bytes"))
            throw new PolicyViolationException("segment.bytes cannot be set");
        if (topic.startsWith("strict.") && "-1".equals(configs.get("retention.ms")))
            throw new PolicyViolationException("Sorry. ".repeat(60) + "Nothing is kept for ever");
    }

    private static long number(Map<String, String> configs, String key, long usual) {
        return configs.containsKey(key) ? Long.parseLong(configs.get(key)) : usual;
    }

    public void configure(Map<String, ?> configs) {}

    public void close() {}
}
