<script setup lang="ts">
import AppLogo from '@/components/AppLogo.vue'
import { t } from '@/i18n'

const emit = defineEmits<{ choose: [text: string] }>()
</script>

<template>
  <div class="empty" data-test="empty-chat">
    <div class="column">
      <AppLogo class="logo" :size="52" />
      <h2>{{ t.chat.greeting }}</h2>
      <p class="intro">{{ t.chat.intro }}</p>
      <div class="suggestions">
        <button
          v-for="{ title, text } in t.chat.suggestions"
          :key="title"
          type="button"
          class="card"
          data-test="suggestion"
          @click="emit('choose', text)"
        >
          <strong>{{ title }}</strong>
          <span class="hint">{{ text }}</span>
        </button>
      </div>
    </div>
  </div>
</template>

<style scoped>
.empty {
  position: absolute;
  inset: 0;
  display: flex;
  padding-block: 12px;
  overflow-y: auto;
}

.column {
  max-width: 660px;
  margin-block: auto;
  text-align: center;
}

h2 {
  margin-block: 6px 4px;
  font-size: 22px;
  font-weight: 600;
}

.intro {
  color: var(--muted);
}

.suggestions {
  display: grid;
  grid-template-columns: 1fr 1fr;
  gap: 10px;
  margin-top: 24px;
}

.card {
  display: grid;
  align-content: start;
  gap: 2px;
  padding: 12px 14px;
}

.card:hover {
  border-color: var(--accent);
}

strong {
  font-weight: 600;
}

@media (height < 620px) {
  .logo {
    display: none;
  }

  .suggestions {
    margin-top: 14px;
  }
}
</style>
